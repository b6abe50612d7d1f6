import Hullproof.Regions.Domains
import Hullproof.Rules.Drift
/-! `region`, `counterexample`, `robust` and `broken`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

def readCases (g : Graph) (json : Json) : Check Cases := do
  json.allow "sizes outputs bias inputs strict"
  let outputs ← json.field "outputs" (rows (g.width (g.size - 1)) none)
  let n := outputs.rows.size
  let sizes ← json.field "sizes" (list (n + 1))
  require (sizes.sum = n && 0 ∉ sizes) "the sizes do not fit the inequalities"
  let members :=
    (sizes.foldl (fun (members, first) size => (members.push (List.range' first size),
      first + size)) (#[], 0)).1
  return { outputs, members,
           inputs := (← json.optional "inputs" (rows (g.width 0) n)).getD ⟨#[], 1⟩,
           bias := ← json.field "bias" (row n),
           strict := (← json.optional "strict" (distinct n)).getD [] }

def region : Rule := fun {c} given claim => do
  claim.allow "kind box around cases proof precision grid"
  let g := c.graph
  let ⟨p, suits⟩ ← c.readPrecision claim
  let d ← given.readDomain claim
  let extent ← d.extent c p
  let ⟨covered⟩ ← (← c.coverage p suits) extent.inBox
  let q ← claim.field "cases" (readCases g)
  let stages := given.stagesOn (← claim.optional "grid" (between 0 1000))
  let node : Affine := { bias := q.bias, operands := #[.of (g.size - 1) q.outputs, .of 0 q.inputs] }
  let P := extent.problem given stages q.bias.size node q.members q.strict
  let ⟨h, room⟩ ← claim.field "proof" P.replay
  return [⟨.region d q p, fun K _ => .intro (covered K fun z isRun => room ⟨K, z, isRun⟩)
      fun z isRun inside k met => h ⟨K, z, isRun⟩ inside k met.1 fun i hi => by
    have level : node.value g z i = q.outputs.apply (g.width (g.size - 1))
        (z (g.size - 1)) i + q.inputs.apply (g.width 0) (z 0) i + ⟦q.bias.nth i⟧ := by
      simp [Affine.value, node, sum_succ, Array.nth]; clear h room met; grind
    exact level ▸ met.2 i hi⟩]

def counterexample : Rule := fun {c} given claim => do
  claim.allow "kind box around cases case input precision"
  let g := c.graph
  let ⟨p, suits⟩ ← c.readPrecision claim
  let q ← claim.field "cases" (readCases g)
  let x ← claim.field "input" (row (g.width 0))
  let ⟨k, hk⟩ ← claim.field "case" (index q.members.size)
  let ⟨d, inside⟩ ← given.readDomainOf claim x
  let ⟨⟨y, error⟩, gives⟩ ← given.outputAt (g.gains given.ordered) x p suits
  let level i := q.outputs.dot (g.width (g.size - 1)) y i + q.inputs.dot (g.width 0) (Vec.of x) i +
    q.bias.nth i + q.outputs.magnitudes.dot (g.width (g.size - 1)) error i
  let ⟨met⟩ ← need (∀ i ∈ q.members.nth k, level i ≤ 0 ∧ (i ∈ q.strict → level i < 0))
    "the input does not meet the case"
  return [⟨.counterexample d q k x p, fun K _ => ⟨inside K,
    gives K _ fun near close => ⟨hk, fun i hi => by
      have moved := (q.outputs.near_apply close i).1
      have met := (met i hi).imp (cast_nonpos K) (cast_neg K ∘ ·)
      simp only [level, ofRat_add, Matrix.ofRat_dot, Vec.val_of, g] at met moved ⊢
      clear gives close inside; grind⟩⟩⟩]

/-- The output of each class. -/
def readOutputs (c : Subject) (claim : Json) : Check (Array Nat) := do
  let outputs ← claim.field "outputs" (distinct (c.graph.width (c.graph.size - 1)))
  require (outputs.length = c.classes.size && c.graph.width (c.graph.size - 1) > 1)
    "there is not one of several outputs for each class"
  return outputs.toArray
def noPointTwice (found : List (Proved c)) : Check (List (Proved c)) := do
  let rows := found.flatMap
    (match ·.statement with | .robust around .. | .broken around .. => around.rows | _ => [])
  require (!rows.isEmpty && isDistinct rows) "there is no point, or one is named twice"
  return found.reverse

def robust : Rule := fun {c} given claim => do
  claim.allow "kind norm outputs regions range ranges scales precision grid"
  let g := c.graph
  let ⟨p, suits⟩ ← c.readPrecision claim
  let (surroundings, outputs) := (← given.readSurroundings claim, ← readOutputs c claim)
  let stages := given.stagesOn (← claim.optional "grid" (between 0 1000))
  let coverage ← c.coverage p suits
  let m := g.width (g.size - 1)
  let regions ← claim.field "regions" items
  noPointTwice <| Array.toList <| ← mapInTasks regions fun json => do
    json.allow "rows radius proof"
    let b : Neighbourhood := { surroundings with
      rows := ← json.field "rows" (list c.count), radius := ← json.field "radius" number }
    let own := outputs.nth (← c.classOf b.rows)
    let ⟨inside⟩ ← need (own < m) "there is no such output"
    let extent ← (Domain.around b).extent c p
    let ⟨covered⟩ ← coverage extent.inBox
    let leads : Matrix := ⟨table (m - 1) fun k => [(own, 1), (if k < own then k else k + 1, -1)], 1⟩
    let node : Affine := { operands := #[.of (g.size - 1) leads] }
    let P := extent.problem given stages (m - 1) node (table (m - 1) ([·])) []
    let ⟨h, room⟩ ← json.field "proof" P.replay
    return ⟨.robust b own p, fun K _ => .intro (covered K fun z isRun => room ⟨K, z, isRun⟩)
        fun z isRun has => ⟨inside, fun k hk ne => Classical.byContradiction fun lost => by
      obtain ⟨i, hi, e⟩ : ∃ i < m - 1, (if i < own then i else i + 1) = k :=
        ⟨if k < own then k else k - 1, by have : k < m := hk; split <;> omega,
          by by_cases below : k < own <;> simp only [below, if_true, if_false]; split <;> omega⟩
      refine h ⟨K, z, isRun⟩ has i (by simpa [P]) ?_
      have level : node.value g z i = z (g.size - 1) own - z (g.size - 1) k := by
        have hk : k < g.width (g.size - 1) := hk
        have inside : own < g.width (g.size - 1) := inside
        have row : leads.rows.nth i = [(own, 1), (k, -1)] := e ▸ nth_table _ hi
        have : node.value g z i =
          ⟦0⟧ + (0 + leads.apply (g.width (g.size - 1)) (z (g.size - 1)) i) := rfl
        rw [this, Matrix.apply_terms, row]; simp [hk, inside, show leads.scale = 1 from rfl]
        clear h room this row e lost; grind
      simp only [Problem.Met, P, nth_table _ hi, List.mem_singleton, forall_eq]
      show node.value g z i ≤ 0 ∧ _; rw [level]
      have lost : ¬ z (g.size - 1) k < z (g.size - 1) own := lost
      exact ⟨by clear h room level e; grind, nofun⟩⟩⟩

def broken : Rule := fun {c} given claim => do
  claim.allow "kind norm outputs inputs range ranges scales precision"
  let n := c.graph.width 0
  let ⟨p, suits⟩ ← c.readPrecision claim
  let (surroundings, outputs) := (← given.readSurroundings claim, ← readOutputs c claim)
  let gains := c.graph.gains given.ordered
  noPointTwice <| Array.toList <| ← claim.field "inputs" <| all fun json => do
    json.allow "near radius input"
    let x ← json.field "input" (row n)
    let ⟨b, has⟩ ← surroundings.holding c x json
    let own := outputs.nth (← c.classOf b.rows)
    let ⟨⟨y, error⟩, gives⟩ ← given.outputAt gains x p suits
    let ⟨rival⟩ ← need (∃ k < c.graph.width (c.graph.size - 1),
      k ≠ own ∧ y.nth own + error.nth own ≤ y.nth k - error.nth k)
      "the input may be classified rightly"
    return ⟨.broken b own x p, fun K _ => ⟨has K,
      gives K _ fun output close wins => by
        obtain ⟨k, hk, ne, le⟩ := rival
        have le := cast_le K le; have lead := wins.2 k hk ne
        have := (close k hk).2; have := (close own wins.1).1
        simp only [ofRat_add, ofRat_sub, Vec.ofRat_nth] at le
        clear gives close wins has; grind⟩⟩

end Hullproof
