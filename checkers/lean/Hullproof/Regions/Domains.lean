import Hullproof.Regions.Replay
import Hullproof.Rules.Hulls
/-! The region of a claim: a box, or the inputs around some points. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

abbrev Neighbourhood.Fits (b : Neighbourhood) (c : Subject) : Prop :=
  0 ≤ b.radius ∧ ∀ j < c.graph.width 0, 0 ≤ b.scales.nth j

/-- The norm, the range and the scales, with no rows yet. -/
def Given.readSurroundings (given : Given c) (json : Json) : Check Neighbourhood := do
  let n := c.graph.width 0
  require (3 ≤ given.version || !(json.has "ranges" || json.has "scales"))
    "ranges and scales need version 3"
  let range ← match ← json.optional "range" (row 2), ← json.optional "ranges" (all (row n)) with
    | none, none => pure none
    | some ends, none =>
      pure (some (Array.replicate n (ends.nth 0), Array.replicate n (ends.nth 1)))
    | none, some #[lower, upper] => pure (some (lower, upper))
    | _, _ => throw "the range is given twice, or is not two rows"
  let scales := (← json.optional "scales" (row n)).getD (.replicate n 1)
  require (scales.all (0 ≤ ·)) "a scale is negative"
  return { rows := [], radius := 0, range, scales,
           euclidean := ← json.field "norm" (oneOf [("inf", false), ("2", true)]) }

/-- A distance within `r` units of length `s`, counted in those units. -/
theorem in_units {r s : Rat} {a b : K} (hr : 0 ≤ r) (hs : 0 ≤ s) (h : Near a b ⟦r * s⟧) :
    ⟦s⟧ * (⟦s⁻¹⟧ * (a - b)) = a - b ∧ Near (⟦s⁻¹⟧ * (a - b)) 0 ⟦r⟧ := by
  have hr := cast_nonneg K hr
  rcases Rat.le_iff_lt_or_eq.1 hs with pos | zero
  · have one := cast_eq K (Rat.mul_inv_cancel s (Rat.ne_of_gt pos))
    rw [ofRat_mul, ofRat_one] at one; rw [ofRat_mul] at h
    have same : ⟦s⟧ * (⟦s⁻¹⟧ * (a - b)) = a - b := by
      rw [← Lean.Grind.Semiring.mul_assoc, one, Lean.Grind.Semiring.one_mul]
    generalize (⟦s⁻¹⟧ * (a - b) : K) = t at *
    have above : t ≤ ⟦r⟧ := le_of_mul_le (cast_pos K pos) (by unfold Near at h; clear one; grind)
    have below : -t ≤ ⟦r⟧ := le_of_mul_le (cast_pos K pos) (by unfold Near at h; clear one; grind)
    exact ⟨same, by unfold Near; clear one h same; grind⟩
  · subst zero
    simp only [Rat.mul_zero, Rat.inv_zero, ofRat_zero, Near] at *; grind

theorem dot_within {n} {x y : Nat → K} {a b : K} (ha : 0 ≤ a) (hb : 0 ≤ b)
    (hx : dot n x x ≤ a ^ 2) (hy : dot n y y ≤ b ^ 2) : -dot n x y ≤ b * a :=
  le_of_sq_le (mul_nonneg hb ha) <| by
    have := cauchy_schwarz n x y
    have := mul_le_mul (dot_self_nonneg (n := n) (x := x)) hy
    have := mul_le_mul (sq_nonneg b) hx
    grind

def Neighbourhood.shape (b : Neighbourhood) (c : Subject) (p) (fits : b.Fits c) :
    Shape fun w : Run c.graph p => b.Has c (w.z 0) :=
  let scales := Vec.of b.scales
  fun d => do
  let n := c.graph.width 0
  let ⟨low, onRows⟩ := least b.rows (c.points.dot n d)
  have onHull {K : Type} [OrderedField K] {centre : Nat → K}
      (h : InHull n c.points.row (· ∈ b.rows) centre) : ⟦low⟧ ≤ dot n d.val centre :=
    h.le_dot fun i hi => by
      have := cast_le K (onRows i hi); rwa [Matrix.ofRat_dot, Matrix.apply, dot_comm] at this
  let scaled : Vec :=
    ⟨table n fun j => d.integers.nth j * scales.integers.nth j, d.scale * scales.scale⟩
  let unscaled {K : Type} [OrderedField K] (x centre : Nat → K) (j : Nat) : K :=
    ⟦(b.scales.nth j)⁻¹⟧ * (x j - centre j)
  have offset {K : Type} [OrderedField K] {x centre : Nat → K}
      (near : ∀ j < n, Near (x j) (centre j) ⟦b.radius * b.scales.nth j⟧) :
      dot n scaled.val (unscaled x centre) = dot n d.val x - dot n d.val centre ∧
      ∀ j < n, Near (unscaled x centre j) 0 ⟦b.radius⟧ := by
    have each (j) (hj : j < n) : ⟦b.scales.nth j⟧ * unscaled x centre j = x j - centre j ∧
        Near (unscaled x centre j) 0 ⟦b.radius⟧ := in_units fits.1 (fits.2 j hj) (near j hj)
    refine ⟨?_, fun j hj => (each j hj).2⟩
    rw [← dot_sub]; refine sum_ext fun j hj => ?_
    have product : scaled.nth j = d.nth j * b.scales.nth j := by
      rw [← Vec.nth_of b.scales]
      simp only [scaled, scales, Vec.nth, nth_table _ hj, Rat.intCast_mul]
      clear each near onHull onRows; grind
    rw [Vec.val, product, ofRat_mul, Lean.Grind.Semiring.mul_assoc, (each j hj).1]; rfl
  if euclidean : b.euclidean then
    let length := scaled.scale *
      mkRat (rootAbove ((products n scaled.integers.nth scaled.integers.nth).toNat * 2 ^ 128))
        (2 ^ 64)
    let ⟨long⟩ ← need (0 ≤ length ∧ scaled.dot n scaled ≤ length ^ 2) "a length is badly rounded"
    return ⟨low - b.radius * length, fun w ⟨_, centre, hull, near, ball⟩ => by
      have square := cast_le w.K long.2; rw [Vec.ofRat_dot, ofRat_sq] at square
      have := dot_within (cast_nonneg w.K long.1) (cast_nonneg w.K fits.1) square
        (dot_self (x := unscaled (w.z 0) centre) ▸ ball euclidean)
      rw [(offset near).1] at this
      have onHull := onHull hull; rw [ofRat_sub, ofRat_mul]
      clear offset onRows long square near ball; simp only [n] at *; grind⟩
  else return ⟨low - scaled.abs.sum n * b.radius, fun w ⟨_, centre, hull, near, _⟩ => by
    have moved := (Near.dot (fun j _ => scaled.near_abs j) (offset near).2).2
    rw [show dot _ scaled.abs.val (fun _ => ⟦b.radius⟧) = _ from (sum_mul (K := w.K) _).symm,
      (offset near).1, dot_zero] at moved
    have onHull := onHull hull; rw [ofRat_sub, ofRat_mul, Vec.ofRat_sum]
    clear offset onRows near; simp only [n] at *; grind⟩

/-- The rows' bounding box, widened by the radius and cut to the range. -/
def Neighbourhood.box (b : Neighbourhood) (c : Subject) :
    { box : Array Rat × Array Rat // ∀ (K : Type) [OrderedField K] (x : Nat → K), b.Has c x →
      InBox (c.graph.width 0) box.1 box.2 x } :=
  let n := c.graph.width 0
  let points := b.rows.map (c.points.dense n)
  ⟨(table n fun j =>
      let low := (least points (·.nth j)).1 - b.radius * b.scales.nth j
      b.range.elim low (max low <| ·.1.nth j),
    table n fun j =>
      let high := -(least points (-·.nth j)).1 + b.radius * b.scales.nth j
      b.range.elim high (min high <| ·.2.nth j)),
    fun K _ x ⟨range, centre, hull, near, _⟩ j hj => by
    have between := hull.between hj (low := ⟦(least points (·.nth j)).1⟧)
        (high := -⟦(least points (-·.nth j)).1⟧) fun i hi => by
      have low := cast_le K ((least points (·.nth j)).2 _ (List.mem_map_of_mem hi))
      have high := cast_le K ((least points (-·.nth j)).2 _ (List.mem_map_of_mem hi))
      simp only [ofRat_neg, Vec.ofRat_nth, n, c.points.val_dense i hj] at low high
      clear near; grind
    have near := near j hj
    simp only [n, nth_table _ hj]
    generalize (least points (·.nth j)).1 = low, (least points (-·.nth j)).1 = high,
      b.radius * b.scales.nth j = reach at *
    cases e : b.range with
    | none =>
      simp only [Option.elim, ofRat_sub, ofRat_add, ofRat_neg, Near] at *; clear range; grind
    | some ends =>
      have := range ends e j hj
      have := max_cases K (low - reach) (ends.1.nth j)
      have := min_cases K (-high + reach) (ends.2.nth j)
      simp only [Option.elim, ofRat_sub, ofRat_add, ofRat_neg, Near] at *; clear range; grind⟩

/-- What a proof takes from its region. -/
structure Extent (c : Subject) (p : Option Precision) (d : Domain) where
  (lower upper : Array Rat) (shape : Option (Shape fun w : Run c.graph p => d.Has c (w.z 0)))
  inBox : ∀ (K : Type) [OrderedField K] (x : Nat → K), d.Has c x →
    InBox (c.graph.width 0) lower upper x

def Domain.extent (c : Subject) (p : Option Precision) : (d : Domain) → Check (Extent c p d)
  | .box lower upper => pure ⟨lower, upper, none, fun _ _ _ h => h⟩
  | .around b => do
    let ⟨fits⟩ ← need (b.Fits c) "the radius is negative"
    require (b.range.all fun (low, high) => b.rows.all fun i =>
      let x := c.points.dense c.inputs i
      ∀ j < c.inputs, low.nth j ≤ x.nth j ∧ x.nth j ≤ high.nth j) "a point is outside the range"
    let ⟨(lower, upper), inBox⟩ := b.box c
    pure ⟨lower, upper,
      if b.euclidean || b.rows.length > 1 then some (b.shape c p fits) else none, inBox⟩

/-- The rules on the grid of a claim, or in fractions if it has none. -/
def Given.stagesOn (given : Given c) (bits : Option Nat) : Stages c.graph :=
  match bits.bind (given.grids[·]?) with
  | some stages => stages.get
  | none => given.stages

abbrev Extent.problem {p d} (extent : Extent c p d) (given : Given c) (stages : Stages c.graph)
    (width : Nat) (node : Affine) (members : Array (List Nat)) (strict : List Nat) :
    Problem c.graph p :=
  ⟨fun w => d.Has c (w.z 0), extent.lower, extent.upper, extent.shape, fun w => extent.inBox w.K _,
    width, node, members, strict, stages, given.stages, .mk fun _ => do
      let some grid := stages.grid | throw "there is no grid"
      return ⟨_, ← Stage.of grid.layouts grid.bits width node⟩, given.version⟩

/-- From the keys `near` and `radius`: a neighbourhood that holds the input. -/
def Neighbourhood.holding (surroundings : Neighbourhood) (c : Subject) (x : Array Rat)
    (json : Json) :
    Check { b : Neighbourhood // ∀ (K : Type) [OrderedField K], b.Has (K := K) c (vector x) } := do
  let n := c.graph.width 0
  let centre ← json.field "near" (readMean n c.count c.points)
  let radius ← json.field "radius" number
  require (0 ≤ radius) "the radius is negative"
  let scales := surroundings.scales
  let ⟨range⟩ ← need (∀ ends ∈ surroundings.range, ∀ j < n,
    ends.1.nth j ≤ x.nth j ∧ x.nth j ≤ ends.2.nth j) "the input is outside the range"
  let ⟨near⟩ ← need ((∀ j < n, (x.nth j - centre.point.nth j).abs ≤ radius * scales.nth j) ∧
    (surroundings.euclidean →
      (∑ j < n, ((scales.nth j)⁻¹ * (x.nth j - centre.point.nth j)) ^ 2) ≤ radius ^ 2))
    "the input is beyond the radius"
  return ⟨{ surroundings with rows := centre.rows, radius }, fun K _ =>
    ⟨fun ends h j hj => (range ends h j hj).imp (cast_le K) (cast_le K), centre.point.val,
      centre.inside K, fun j hj => .of_abs (near.1 j hj), fun euclidean => by
      have := cast_le K (near.2 euclidean)
      simp only [ofRat_sum, ofRat_sq, ofRat_mul, ofRat_sub] at this; exact this⟩⟩

def readBox (c : Subject) (claim : Json) : Check (Array Rat × Array Rat) := do
  let #[lower, upper] ← claim.field "box" (all (row (c.graph.width 0)))
    | throw "the box is not two rows"
  return (lower, upper)

def Given.readAround {α} (given : Given c) (claim : Json) (key : String)
    (read : Neighbourhood → Json → Check α) : Check (Option α) :=
  claim.optional "around" fun json => do
    require (3 ≤ given.version && !claim.has "box") "around needs version 3, and no box"
    c.needPoints
    json.allow ("norm range ranges scales radius " ++ key)
    read (← given.readSurroundings json) json

def Given.readDomain (given : Given c) (claim : Json) : Check Domain := do
  let around ← given.readAround claim "rows" fun surroundings json => do
    return { surroundings with
      rows := ← json.field "rows" (distinct c.count), radius := ← json.field "radius" number }
  if let some b := around then return .around b
  let (lower, upper) ← readBox c claim
  return .box lower upper

/-- The claim's region, which must hold the input. -/
def Given.readDomainOf (given : Given c) (claim : Json) (x : Array Rat) :
    Check { d : Domain // ∀ (K : Type) [OrderedField K], d.Has (K := K) c (vector x) } := do
  if let some ⟨b, has⟩ ← given.readAround claim "near" (·.holding c x) then
    return ⟨.around b, has⟩
  let (lower, upper) ← readBox c claim
  let ⟨inside⟩ ← need (∀ j < c.graph.width 0, lower.nth j ≤ x.nth j ∧ x.nth j ≤ upper.nth j)
    "the input is not in the box"
  return ⟨.box lower upper, fun K _ j hj => (inside j hj).imp (cast_le K) (cast_le K)⟩

end Hullproof
