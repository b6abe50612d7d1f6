import Hullproof.Regions.Replay
import Hullproof.Rules.Drift
import Hullproof.Rules.Hulls
/-! `region`, `counterexample`, `robust` and `broken`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

/-- The step of the grid, or 0. -/
def readStep (claim : Json) : Check Rat :=
  return ((← claim.optional "grid" (between 0 1000)).map fun bits => mkRat 1 (2 ^ bits)).getD 0

/-- The box, and the cases. -/
def readQuery (g : Graph) (claim : Json) : Check (Array Rat × Array Rat × Cases) := do
  let #[lower, upper] ← claim.field "box" (all (row (g.width 0))) | throw "the box is not two rows"
  claim.field "cases" fun json => do
    json.allow "sizes outputs bias inputs strict"
    let outputs ← json.field "outputs" (rows (g.width (g.size - 1)) none)
    let n := outputs.rows.size
    let sizes ← json.field "sizes" (list (n + 1))
    require (sizes.sum = n && 0 ∉ sizes) "the sizes do not fit the inequalities"
    let members :=
      (sizes.foldl (fun (members, first) size => (members.push (List.range' first size),
        first + size)) (#[], 0)).1
    return (lower, upper,
      { outputs, members, inputs := (← json.optional "inputs" (rows (g.width 0) n)).getD ⟨#[], 1⟩,
                            bias := ← json.field "bias" (row n), strict :=
                              (← json.optional "strict" (distinct n)).getD [] })

/-- The model of a run says nothing true of inputs that the format cannot hold. -/
def requireFinite (p : Option Precision) (lower upper : Array Rat) : Check Unit :=
  require (p.all fun p => let huge := p.huge; (lower ++ upper).all (·.abs < huge))
    "an input may overflow"

def region : Rule := fun {c} given claim => do
  claim.allow "kind box cases proof precision grid"
  let g := c.graph
  let p ← c.readPrecision claim
  let (lower, upper, q) ← readQuery g claim
  requireFinite p lower upper
  let step ← readStep claim
  let node : Affine :=
    { bias := q.bias, operands :=
        #[{ source := g.size - 1, weights := q.outputs }, { source := 0, weights := q.inputs }] }
  let P : Problem g p := ⟨fun w => InBox (g.width 0) lower upper (w.z 0), lower, upper, none,
    fun _ => id, q.bias.size, node, q.members, q.strict,
    .of given.ordered step, given.stages,
    .mk fun _ => Stage.of g _ step node, .mk fun _ => Stage.of g _ 0 node, given.version⟩
  let ⟨h⟩ ← claim.field "proof" P.replay
  return [⟨.region lower upper q p, fun K _ z isRun inside k met => h ⟨K, z, isRun⟩ inside k met.1
      fun i hi => by
    have level : node.value g z i = q.outputs.apply (g.width (g.size - 1))
        (z (g.size - 1)) i + q.inputs.apply (g.width 0) (z 0) i + ⟦q.bias.nth i⟧ := by
      simp [Affine.value, node, sum_succ, Array.nth]; clear h met; grind
    exact level ▸ met.2 i hi⟩]

def counterexample : Rule := fun {c} given claim => do
  claim.allow "kind box cases case input precision"
  let g := c.graph
  let p ← c.readPrecision claim
  let (lower, upper, q) ← readQuery g claim
  let x ← claim.field "input" (row (g.width 0))
  let ⟨k, hk⟩ ← claim.field "case" (index q.members.size)
  let ⟨inside⟩ ← need (∀ j < g.width 0, lower.nth j ≤ x.nth j ∧ x.nth j ≤ upper.nth j)
    "the input is not in the box"
  let ⟨⟨y, error⟩, gives⟩ ← given.outputAt (g.gains given.ordered) x p
  let level i := q.outputs.dot (g.width (g.size - 1)) y i + q.inputs.dot (g.width 0) (Vec.of x) i +
    q.bias.nth i + q.outputs.magnitudes.dot (g.width (g.size - 1)) error i
  let ⟨met⟩ ← need (∀ i ∈ q.members.nth k, level i ≤ 0 ∧ (i ∈ q.strict → level i < 0))
    "the input does not meet the case"
  return [⟨.counterexample lower upper q k x p,
    fun K _ => ⟨fun j hj => (inside j hj).imp (cast_le K) (cast_le K),
    gives K _ fun near close => ⟨hk, fun i hi => by
      have moved := (q.outputs.near_apply close i).1
      have met := (met i hi).imp (cast_nonpos K) (cast_neg K ∘ ·)
      simp only [level, ofRat_add, Matrix.ofRat_dot, Vec.val_of, g] at met moved ⊢
      clear gives close inside; grind⟩⟩⟩]

/-- The norm and the range, with no rows yet, and the output of each class. -/
def readSurroundings (c : Subject) (claim : Json) : Check (Neighbourhood × Array Nat) := do
  let outputs ← claim.field "outputs" (distinct (c.graph.width (c.graph.size - 1)))
  require (outputs.length = c.classes.size && c.graph.width (c.graph.size - 1) > 1)
    "there is not one of several outputs for each class"
  let range := (← claim.optional "range" (row 2)).map fun ends => (ends.nth 0, ends.nth 1)
  return ({ rows := [], radius := 0, range, euclidean := ←
              claim.field "norm" (oneOf [("inf", false), ("2", true)]) }, outputs.toArray)
def noPointTwice (found : List (Proved c)) : Check (List (Proved c)) := do
  let rows :=
    found.flatMap
      (match ·.statement with | .robust around .. | .broken around .. => around.rows | _ => [])
  require (!rows.isEmpty && isDistinct rows) "there is no point, or one is named twice"
  return found.reverse

theorem Neighbourhood.Has.near {b : Neighbourhood} {x : Nat → K} (h : b.Has c x)
    (pos : 0 ≤ b.radius) :
    ∃ centre, InHull (c.graph.width 0) c.points.row (· ∈ b.rows) centre ∧ ∀ j < c.graph.width 0,
        Near (x j) (centre j) ⟦b.radius⟧ := by
  obtain ⟨_, centre, hull, near⟩ := h
  refine ⟨centre, hull, ?_⟩; split at near
  · intro j hj
    have square :=
      Std.le_trans (le_sum (f := fun j => (x j - centre j) ^ 2) (fun _ _ => sq_nonneg _) hj) near
    exact ⟨le_of_sq_le (cast_nonneg K pos) square, le_of_sq_le (cast_nonneg K pos) (by grind)⟩
  · exact near

def Neighbourhood.shape (b : Neighbourhood) (c : Subject) (p) (pos : 0 ≤ b.radius) :
    Shape fun w : Run c.graph p => b.Has c (w.z 0) := fun d => do
  let n := c.graph.width 0
  let ⟨low, onRows⟩ := least b.rows (c.points.dot n d)
  have onHull {K : Type} [OrderedField K] {centre : Nat → K}
      (h : InHull n c.points.row (· ∈ b.rows) centre) : ⟦low⟧ ≤ dot n d.val centre :=
    h.le_dot fun i hi => by
      have := cast_le K (onRows i hi); rwa [Matrix.ofRat_dot, Matrix.apply, dot_comm] at this
  if euclidean : b.euclidean then
    let length :=
      d.scale * mkRat (rootAbove ((products n d.integers.nth d.integers.nth).toNat * 2 ^ 128))
        (2 ^ 64)
    let ⟨long⟩ ← need (0 ≤ length ∧ d.dot n d ≤ length ^ 2) "a length is badly rounded"
    return ⟨low - b.radius * length, fun w ⟨_, centre, hull, near⟩ => by
      rw [if_pos euclidean] at near
      have square := cast_le w.K long.2; rw [Vec.ofRat_dot, ofRat_sq] at square
      have : dot n d.val centre - dot n d.val (w.z 0) ≤ ⟦b.radius⟧ * ⟦length⟧ :=
          le_of_sq_le (mul_nonneg (cast_nonneg _ pos) (cast_nonneg _ long.1)) <| by
        have cs := cauchy_schwarz n d.val fun j => w.z 0 j - centre j
        rw [dot_sub, ← dist2_eq] at cs
        have := mul_le_mul (dot_self_nonneg (n := n)
          (x := d.val)) near; have := mul_le_mul (sq_nonneg (⟦b.radius⟧ : w.K)) square
        clear_value length; clear onHull onRows long; simp only [n] at *; grind
      have := onHull hull; rw [ofRat_sub, ofRat_mul]; clear_value length; clear onHull onRows long
        square near; simp only [n] at *; grind⟩
  else return ⟨low - d.abs.sum n * b.radius, fun w has => by
    obtain ⟨centre, hull, near⟩ := has.near pos
    have moved := (Near.dot (fun j _ => d.near_abs j) near).2
    rw [show dot _ d.abs.val (fun _ => ⟦b.radius⟧) = _ from (sum_mul (K := w.K) _).symm] at moved
    have := onHull hull; rw [ofRat_sub, ofRat_mul, Vec.ofRat_sum]; clear onHull onRows
      near; simp only [n] at *; grind⟩

/-- The rows' bounding box, widened by the radius and cut to the range. -/
def Neighbourhood.box (b : Neighbourhood) (c : Subject) (pos : 0 ≤ b.radius) :
    { box : Array Rat × Array Rat //
    ∀ (K : Type) [OrderedField K] (x : Nat → K), b.Has c x →
        InBox (c.graph.width 0) box.1 box.2 x } :=
  let n := c.graph.width 0
  let points := b.rows.map (c.points.dense n)
  ⟨(table n fun j =>
    let low := (least points (·.nth j)).1 - b.radius; b.range.elim low (max low ·.1),
    table n fun j => let high := -(least points (-·.nth j)).1 + b.radius; b.range.elim high
                       (min high ·.2)), fun K _ x has j hj => by
    obtain ⟨centre, hull, near⟩ := has.near pos
    have between := hull.between hj (low := ⟦(least points (·.nth j)).1⟧)
        (high := -⟦(least points (-·.nth j)).1⟧) fun i hi => by
      have low := cast_le K ((least points (·.nth j)).2 _ (List.mem_map_of_mem hi))
      have high := cast_le K ((least points (-·.nth j)).2 _ (List.mem_map_of_mem hi))
      simp only [ofRat_neg, Vec.ofRat_nth, n, c.points.val_dense i hj] at low high; clear
        near; grind
    have near := near j hj; have range := has.1
    simp only [n, nth_table _ hj]
    generalize (least points (·.nth j)).1 = low, (least points (-·.nth j)).1 = high at *
    cases e : b.range with
    | none => simp only [Option.elim, ofRat_sub, ofRat_add, ofRat_neg,
        Near] at *; clear range; grind
    | some ends =>
      have := range ends e j hj; have := max_cases K (low -
        b.radius) ends.1; have := min_cases K (-high + b.radius) ends.2
      simp only [Option.elim, ofRat_sub, ofRat_add, ofRat_neg, Near] at *; clear range; grind⟩

def robust : Rule := fun {c} given claim => do
  claim.allow "kind norm outputs regions range precision grid"
  let g := c.graph
  let p ← c.readPrecision claim
  let (surroundings, outputs) ← readSurroundings c claim
  let step ← readStep claim
  let grid := Stages.of given.ordered step
  let m := g.width (g.size - 1)
  noPointTwice <| Array.toList <| ← claim.field "regions" <| all fun json => do
    json.allow "rows radius proof"
    let b : Neighbourhood := { surroundings with
      rows := ← json.field "rows" (list c.count), radius := ← json.field "radius" number }
    let own := outputs.nth (← c.classOf b.rows)
    let ⟨⟨pos, inside⟩⟩ ← need (0 ≤ b.radius ∧ own < m) "the radius is negative"
    require (b.range.all fun (low, high) => b.rows.all fun i => let x := c.points.dense c.inputs i
      ∀ j < c.inputs, low ≤ x.nth j ∧ x.nth j ≤ high) "a point is outside the range"
    let ⟨(lower, upper), inBox⟩ := b.box c pos
    requireFinite p lower upper
    let leads : Matrix := ⟨table (m - 1) fun k => [(own, 1), (if k < own then k else k + 1, -1)], 1⟩
    let node : Affine := { operands := #[{ source := g.size - 1, weights := leads }] }
    let P : Problem g p := ⟨fun w => b.Has c (w.z 0), lower, upper,
      if b.euclidean || b.rows.length > 1 then some (b.shape c p pos) else none,
      fun w => inBox w.K _, m - 1, node, table (m - 1) ([·]), [], grid, given.stages,
        .mk fun _ => Stage.of g _ step node, .mk fun _ => Stage.of g _ 0 node, given.version⟩
    let ⟨h⟩ ← json.field "proof" P.replay
    return ⟨.robust b own p, fun K _ z isRun has =>
        ⟨inside, fun k hk ne => Classical.byContradiction fun lost => by
      obtain ⟨i, hi, e⟩ : ∃ i < m - 1, (if i < own then i else i + 1) = k :=
        ⟨if k < own then k else k - 1, by
          have : k < m := hk; split <;> omega, by
            by_cases below : k < own <;> simp only [below, if_true, if_false]; split <;> omega⟩
      refine h ⟨K, z, isRun⟩ has i (by simpa [P]) ?_
      have level : node.value g z i = z (g.size - 1) own - z (g.size - 1) k := by
        have hk : k < g.width (g.size - 1) := hk
        have inside : own < g.width (g.size - 1) := inside
        have row : leads.rows.nth i = [(own, 1), (k, -1)] := e ▸ nth_table _ hi
        have : node.value g z i = ⟦0⟧ + (0 + leads.apply (g.width (g.size - 1))
          (z (g.size - 1)) i) := rfl
        rw [this, Matrix.apply_terms, row]; simp [hk, inside, show leads.scale = 1 from
          rfl]; clear h this row e lost; grind
      simp only [Problem.Met, P, nth_table _ hi, List.mem_singleton, forall_eq, level]
      have lost : ¬ z (g.size - 1) k < z (g.size - 1) own := lost
      exact ⟨by clear h level e; grind, nofun⟩⟩⟩

def broken : Rule := fun {c} given claim => do
  claim.allow "kind norm outputs inputs range precision"
  let n := c.graph.width 0
  let p ← c.readPrecision claim
  let (surroundings, outputs) ← readSurroundings c claim
  let gains := c.graph.gains given.ordered
  noPointTwice <| Array.toList <| ← claim.field "inputs" <| all fun json => do
    json.allow "near radius input"
    let centre ← json.field "near" (readMean n c.count c.points)
    let (radius, x) := (← json.field "radius" number, ← json.field "input" (row n))
    let own := outputs.nth (← c.classOf centre.rows)
    let ⟨range⟩ ← need (∀ ends ∈ surroundings.range, ∀ j < n, ends.1 ≤ x.nth j ∧
      x.nth j ≤ ends.2) "the input is outside the range"
    let ⟨near⟩ ← need ((∀ j < n, (x.nth j - centre.point.nth j).abs ≤ radius) ∧
      (surroundings.euclidean → Vec.dist2 n (.of x) centre.point ≤ radius ^ 2))
        "the input is beyond the radius"
    let ⟨⟨y, error⟩, gives⟩ ← given.outputAt gains x p
    let ⟨rival⟩ ← need (∃ k < c.graph.width (c.graph.size - 1),
      k ≠ own ∧ y.nth own + error.nth own ≤ y.nth k - error.nth k)
      "the input may be classified rightly"
    return ⟨.broken { surroundings with rows := centre.rows, radius } own x p, fun K _ =>
      ⟨⟨fun ends h j hj => (range ends h j hj).imp (cast_le K) (cast_le K), centre.point.val,
          centre.inside K, by
        split
        · simpa using cast_le K (near.2 ‹_›)
        · exact fun j hj => .of_abs (near.1 j hj)⟩,
      gives K _ fun output close wins => by
        obtain ⟨k, hk, ne, le⟩ := rival
        have le := cast_le K le; have lead := wins.2 k hk ne
        have := (close k hk).2; have := (close own wins.1).1
        simp only [ofRat_add, ofRat_sub, Vec.ofRat_nth] at le
        clear gives close wins near range; grind⟩⟩

end Hullproof
