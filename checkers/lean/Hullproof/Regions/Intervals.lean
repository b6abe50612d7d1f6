import Hullproof.Regions.Stages
/-! The first bounds of a node, and new bounds for one that has some. -/
namespace Hullproof.Branch
variable {g : Graph} {p : Option Precision} {S : Run g p → Prop}

/-- Brings the outlines and the planes of node `v` up to date, if it is enclosed. -/
def refresh (b : Branch S) (stages : @& Stages g) (v : Nat) (changed : @& List Nat) : Branch S :=
  if (g.nth v).encloses.any fun source => v ∈ changed || source ∈ changed then
    let rule := stages.get v
    let b : Branch S :=
      { b with outlines := (b.outlines.rightpad (v + 1) #[]).set! v (rule.outlines b) }
    -- The planes must not keep the earlier ones alive.
    let bare := b.withoutWords
    match b.heldAt b.bits v with
    | .ok ⟨⟨ends, _, _, _⟩, holds⟩ => b.keepRows v fun _ =>
      (·.rows bare.bits ends fun w hw => (holds w hw).ends) <$> rule.planes bare
    | .error _ => b
  else b

/-- The branch with the bounds that node `v` gets from the earlier ones, and the node's errors. -/
def derive (b : Branch S) (stages : @& Stages g) (v : Nat) : Check (Branch S × Deviations S v) := do
  if let some grid := stages.grid then
    let first ← (grid.get v).rule.bounds b
    return (b.hold grid.bits v first.held first.holds, first.errors)
  let first ← (stages.get v).bounds b
  return (b.put v first.ends first.inside, first.errors)

/-- Gives the next node its first bounds. -/
def extend (b : Branch S) (stages : Stages g) : Check (Branch S) := do
  let v := b.errors.size
  let (b, errors) ← (b.refresh stages v [v]).derive stages v
  let ⟨next⟩ ← need (v = b.errors.size) s!"node {v} is not the next"
  return (b.addErrors (next ▸ errors)).refresh stages v [v]

/-- The branch with bounds on the input alone. -/
def start (stages : Stages g) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width 0, ⟦(ends.nth j).1⟧ ≤ w.z 0 j ∧ w.z 0 j ≤ ⟦(ends.nth j).2⟧) :
    Check (Branch S) := do
  let some grid := stages.grid | return (empty 0).put 0 ends h
  let ⟨ends, holds⟩ ← Ends.outwards grid.bits (g.width 0) ends
  return (empty grid.bits).hold grid.bits 0 ⟨ends, #[], #[], none⟩ fun w hw =>
    ⟨holds _ _ (h w hw), nofun, nofun⟩

/-- Passes the new bounds of node `v` on to the nodes that follow it. -/
def follow (b : Branch S) (stages : @& Stages g) (v : Nat) : Check (Branch S) := do
  let mut (b, changed) := (b, [v])
  for u in [v + 1 : b.ranges.size] do
    if (stages.follows.nth u).any (· ∈ changed) then
      (b, changed) := ((← b.derive stages u).1, u :: changed)
  for u in [v : b.ranges.size] do b := b.refresh stages u changed
  return b

def narrowSteps (b : Branch S) (stages : @& Stages g) (bits v : Nat) (ends : Ends)
    (h : ∀ w, S w → ends.Holds (g.width v) (w.steps bits v)) : Check (Branch S) := do
  let ⟨old, holds⟩ ← b.heldAt bits v
  (b.hold bits v { old with ends } fun w hw =>
    ⟨h w hw, (holds w hw).near, (holds w hw).rows⟩).follow stages v

/-- New bounds for a node, and for the nodes that follow it. -/
def narrow (b : Branch S) (stages : Stages g) (v : Nat) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
    Check (Branch S) := do
  let some grid := stages.grid | (b.put v ends h).follow stages v
  let ⟨ends, holds⟩ ← Ends.outwards grid.bits (g.width v) ends
  b.narrowSteps stages grid.bits v ends fun w hw => holds _ _ (h w hw)

def narrowOne (b : Branch S) (stages : Stages g) (v i : Nat) (lower upper : Rat)
    (h : ∀ w, S w → ⟦lower⟧ ≤ w.z v i ∧ w.z v i ≤ ⟦upper⟧) : Check (Branch S) := do
  if let some ⟨bits, _, _⟩ := stages.grid then
    let ⟨old, holds⟩ ← b.heldAt bits v
    let (⟨l, low⟩, ⟨u, high⟩) := (← lowerWord bits lower, ← upperWord bits upper)
    return ← b.narrowSteps stages bits v (.of (g.width v) (old.ends.lower.setIfInBounds i (.of l))
      (old.ends.upper.setIfInBounds i (.of u))) fun w hw => Ends.of_holds fun j hj => by
        have before := (holds w hw).ends.inside j hj
        rw [Words.at_set, Words.at_set]; constructor <;> split
        · exact ‹j = i ∧ _›.1 ▸ low _ _ (h w hw).1
        · exact before.1
        · exact ‹j = i ∧ _›.1 ▸ high _ _ (h w hw).2
        · exact before.2
  let ⟨r, holds⟩ ← b.range v
  b.narrow stages v (table (g.width v) fun j =>
      if j = i then (lower, upper) else (r.lower.nth j, r.upper.nth j)) fun w hw j hj => by
    rw [nth_table _ hj]; split
    · subst j; exact h w hw
    · exact (holds w hw).inside j hj

end Hullproof.Branch
