import Hullproof.Operations
/-! The first bounds of a node, and new bounds for one that has some. -/
namespace Hullproof
variable {g : Graph} {p : Option Precision} {S : Run g p → Prop}

def Graph.Ordered.region (ordered : g.Ordered) (step : Rat) (v : Nat) : RegionRule g v :=
  if inside : g.Inner v then (ordered.laws inside).region step
  else { bounds := fun _ => throw s!"there is no node {v}"
         pull := fun _ _ _ => throw s!"there is no node {v}" }

/-- The nodes' rules on one grid, each made when it is first needed. -/
structure Stages (g : Graph) where
  (step : Rat) (cells : Array (Thunk ((v : Nat) × RegionRule g v)))
  ordered : g.Ordered
def Stages.of (ordered : g.Ordered) (step : Rat) : Stages g :=
  ⟨step, table g.size fun v => .mk fun _ => ⟨v, ordered.region step v⟩, ordered⟩
def Stages.get (stages : Stages g) (v : Nat) : RegionRule g v :=
  match stages.cells[v]? with
  | some cell =>
    if same : cell.get.1 = v then same ▸ cell.get.2 else stages.ordered.region stages.step v
  | none => stages.ordered.region stages.step v

namespace Branch
/-- Brings the outlines of node `v` up to date. -/
def refresh (b : Branch S) (stages : Stages g) (v : Nat) (changed : List Nat) : Branch S :=
  match (stages.get v).outlines b changed with
  | some found => { b with outlines := (b.outlines.rightpad (v + 1) #[]).set! v found }
  | none => b

/-- Gives the next node its first bounds. -/
def extend (b : Branch S) (stages : Stages g) : Check (Branch S) := do
  let b := b.refresh stages b.errors.size [b.errors.size]
  let first ← (stages.get b.errors.size).bounds b
  let b' : Branch S := { b with
    errors := b.errors.push first.errors
    near w hw v hv pos := by
      rw [nth_push]; split
      · subst v; exact first.near w hw
      · exact b.near w hw v (by rw [Array.size_push] at hv; omega) pos }
  return (b'.put b.errors.size first.ends first.inside).refresh stages b.errors.size [b.errors.size]

/-- The branch with bounds on the input alone. -/
def start (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width 0, ⟦(ends.nth j).1⟧ ≤ w.z 0 j ∧ w.z 0 j ≤ ⟦(ends.nth j).2⟧) :
    Branch S :=
  put ⟨#[], #[default], [], #[], nofun, fun _ _ v hv h => absurd h (by simp at hv; omega), nofun⟩
    0 ends h

/-- New bounds for a node, and for the nodes that follow it. -/
def narrow (b : Branch S) (stages : Stages g) (v : Nat) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
    Check (Branch S) := do
  let mut (b, changed) := (b.put v ends h, [v])
  for u in [v + 1 : b.ranges.size] do
    if (g.kind u).follows.any (· ∈ changed) then
      let first ← (stages.get u).bounds b
      (b, changed) := (b.put u first.ends first.inside, u :: changed)
  for u in [v : b.ranges.size] do b := b.refresh stages u changed
  return b

def narrowOne (b : Branch S) (stages : Stages g) (v i : Nat) (lower upper : Rat)
    (h : ∀ w, S w → ⟦lower⟧ ≤ w.z v i ∧ w.z v i ≤ ⟦upper⟧) : Check (Branch S) := do
  let ⟨r, holds⟩ ← b.range v
  b.narrow stages v (table (g.width v) fun j =>
      if j = i then (lower, upper) else (r.lower.nth j, r.upper.nth j)) fun w hw j hj => by
    rw [nth_table _ hj]; split
    · subst j; exact h w hw
    · exact (holds w hw).inside j hj
end Branch

end Hullproof
