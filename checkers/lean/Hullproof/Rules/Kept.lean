import Hullproof.Rules.Stretch
/-! `distance` in a graph: the share of each squared distance that is kept up to a node. -/
namespace Hullproof
open Json
variable {c : Subject}

theorem distance_holds {v lower upper} (nodes : c.layers.size = 0) :
    (∀ (K : Type) [FieldFor c.graph K], (Statement.distance 0 v lower upper).Holds K c) ↔
      c.graph.Keeps 0 v lower ∧ c.graph.Stretches 0 v upper := by
  simp only [Graph.Keeps, Graph.Stretches, Statement.Holds, Says.distance, Subject.map,
    Subject.width, nodes, if_true, Graph.value_zero]
  exact ⟨fun h => ⟨fun K _ x y => (h K x y).1, fun K _ x y => (h K x y).2⟩,
    fun h K _ x y => ⟨h.1 K x y, h.2 K x y⟩⟩

/-- The greatest share that an earlier claim proves. -/
def Given.share (given : Given c) (nodes : c.layers.size = 0) (v : Nat) :
    Check { share // c.graph.Keeps 0 v share } := do
  if input : v = 0 then return ⟨1, fun K _ x y => by simp [input, Lean.Grind.Semiring.one_mul]⟩
  let shares : List { share // c.graph.Keeps 0 v share } := given.facts.filterMap fun
    | ⟨.distance 0 u lower _, holds⟩ =>
      if same : u = v then some ⟨lower, same ▸ ((distance_holds nodes).1 holds).1⟩ else none
    | _ => none
  let first :: others := shares | throw s!"no earlier claim has a lower bound at node {v}"
  return others.foldl (fun a b => if a.1 ≤ b.1 then b else a) first

def distanceInGraph (given : Given c) (nodes : c.layers.size = 0) (claim : Json) :
    Check (List (Proved c)) := do
  require (3 ≤ given.version) "there are no layers"
  let key := if claim.has "pieces" then "pieces" else "linear"
  claim.allow s!"kind from to lower upper {key}"
  discard <| claim.field "from" (between 0 0)
  let v ← claim.field "to" (between 1 c.deepest)
  let (lower, upper) := (← claim.field "lower" number, ← claim.field "upper" number)
  let (u, ⟨factor, pos⟩) ← claim.field key (readSpan v)
  let ⟨across⟩ ← claim.field key <|
    (if claim.has "pieces" then keptByPieces else keptByProduct) given.ordered u v factor
  let ⟨share, before⟩ ← given.share nodes u
  let ⟨bound, _, stretches⟩ ← given.stretch v
  let ⟨h⟩ ← need (lower ≤ factor * share ∧ bound ^ 2 ≤ upper)
    s!"the factors are {factor * share} and {bound ^ 2}"
  return [⟨.distance 0 v lower upper, (distance_holds nodes).2 ⟨fun K _ x y => by
    refine Std.le_trans (mul_le_mul_right dist2_nonneg (cast_le K h.1)) ?_
    rw [ofRat_mul, Lean.Grind.Semiring.mul_assoc]
    exact Std.le_trans (mul_le_mul (cast_nonneg K pos) (before K x y)) (across K x y),
    fun K _ x y =>
      Std.le_trans (stretches K x y) (mul_le_mul_right dist2_nonneg (cast_le K h.2))⟩⟩]

end Hullproof
