import Hullproof.Algebra.Layers
import Hullproof.Rules.Gram
import Hullproof.Rules.Hulls
import Hullproof.Rules.Kept
/-! `distance` and `margin`: what layers with bounded eigenvalues do to all distances. -/
namespace Hullproof
open Json
variable {c : Subject}

/-- Factors between which squared distances stay, from one depth to another. -/
structure Factors (c : Subject) (start depth : Nat) where
  (lower upper : Rat)
  holds : ∀ (K : Type) [FieldFor c.graph K], (Statement.distance start depth lower upper).Holds K c

def Factors.best {s d} (a b : Factors c s d) : Factors c s d :=
  ⟨max a.lower b.lower, min a.upper b.upper, fun K _ x y => by
    have ha := a.holds K x y; have hb := b.holds K x y
    rw [Rat.max_def, Rat.min_def]; constructor <;> split <;>
      first | exact ha.1 | exact hb.1 | exact ha.2 | exact hb.2⟩

/-- From the eigenvalues of layer `k`, and factors between its sums' changes and its outputs'. -/
def Factors.ofLayer (chain : c.layers.size ≠ 0) {k units lower upper} (low high : Rat)
    (pos : 0 ≤ low ∧ 0 ≤ high)
    (spectrum : ∀ (K : Type) [FieldFor c.graph K],
      (Statement.spectrum k units lower upper).Holds K c)
    (layer : ∀ (K : Type) [FieldFor c.graph K] (x y : Nat → K),
      let l := c.layers.nth k; let n := c.width k
      let before := ∑ u < units.size, l.weights.apply n (fun j => x j - y j) (units.nth u) ^ 2
      ⟦low⟧ * before ≤ dist2 l.outputs (l.apply n x) (l.apply n y) ∧
        dist2 l.outputs (l.apply n x) (l.apply n y) ≤ ⟦high⟧ * before) :
    Factors c k (k + 1) :=
  ⟨low * lower, high * upper, fun K _ x y => by
    have ⟨below, above⟩ := spectrum K fun j => x j - y j
    simp only [c.map_layer chain, c.width_succ chain, ofRat_mul, Lean.Grind.Semiring.mul_assoc]
    rw [← dist2_eq] at below above
    exact ⟨Std.le_trans (mul_le_mul (cast_nonneg K pos.1) below) (layer K x y).1,
      Std.le_trans (layer K x y).2 (mul_le_mul (cast_nonneg K pos.2) above)⟩⟩

def Proved.factors (chain : c.layers.size ≠ 0) (k : Nat) : Proved c → Option (Factors c k (k + 1))
  | ⟨.spectrum layer units _ _, holds⟩ => if same : layer = k then
      let l := c.layers.nth k
      match l.halves (c.width k) with
      | some ⟨own, twoSided⟩ => if e : own = units then
          some (.ofLayer chain (1 / 2) 1 (by grind) (same ▸ holds) fun K _ x y => by
            have both := (e ▸ twoSided).distance x y
            have half := cast_eq K (show (1 / 2 : Rat) * 2 = 1 by grind)
            simp only [ofRat_mul, ofRat_two, ofRat_one] at half both ⊢
            refine ⟨le_of_mul_le (c := 2) (by grind)
              (Std.le_trans (Std.le_of_eq (by grind)) both.1), ?_⟩
            rw [Lean.Grind.Semiring.one_mul]; exact both.2) else none
      | none => if h : l.activation ≠ .bidirectional ∧ units = .range l.units then
          some (.ofLayer chain (if 0 < l.slope then min 1 l.slope ^ 2 else 0) (max 1 (l.slope ^ 2))
            ⟨by split; exact sq_nonneg _; exact Rat.le_refl, by grind⟩ (same ▸ holds)
                fun K _ x y => by
              simpa +contextual only [h.2, Array.size_range, nth_range]
                using Layer.oneSided_distance (n := c.width k) h.1 x y) else none
    else none
  | _ => none

def Given.factors (given : Given c) (chain : c.layers.size ≠ 0) (start : Nat) :
    (k : Nat) → Check (Factors c start (start + k))
  | 0 => return ⟨1, 1, fun K _ x y => by simp [c.map_self chain]; grind⟩
  | k + 1 => do
    let before ← given.factors chain start k
    let first :: others := given.facts.filterMap (Proved.factors chain (start + k))
      | throw s!"no earlier claim bounds the eigenvalues of layer {start + k}"
    let layer := others.foldl .best first
    let ⟨pos⟩ ← need (0 ≤ layer.lower ∧ 0 ≤ layer.upper) "a factor is negative"
    return ⟨layer.lower * before.lower, layer.upper * before.upper, fun K _ x y => by
      have last := layer.holds K (c.map start (start + k) x) (c.map start (start + k) y)
      simp only [c.map_layer chain] at last
      simp only [← Nat.add_assoc, c.map_succ chain, ofRat_mul, Lean.Grind.Semiring.mul_assoc]
      exact ⟨Std.le_trans (mul_le_mul (cast_nonneg K pos.1) (before.holds K x y).1) last.1,
        Std.le_trans last.2 (mul_le_mul (cast_nonneg K pos.2) (before.holds K x y).2)⟩⟩

def distance : Rule := fun {c} given claim => do
  if chain : c.layers.size = 0 then distanceInGraph given chain claim else
  claim.allow "kind from to lower upper"
  let start ← claim.field "from" (between 0 c.deepest)
  let k := (← claim.field "to" (between (start + 1) c.deepest)) - start
  let (lower, upper) := (← claim.field "lower" number, ← claim.field "upper" number)
  let found ← given.factors chain start k
  let ⟨h⟩ ← need (lower ≤ found.lower ∧ found.upper ≤ upper)
    s!"the factors are {found.lower} and {found.upper}"
  return [⟨.distance start (start + k) lower upper, fun K _ x y =>
    ⟨Std.le_trans (mul_le_mul_right dist2_nonneg (cast_le K h.1)) (found.holds K x y).1,
     Std.le_trans (found.holds K x y).2 (mul_le_mul_right dist2_nonneg (cast_le K h.2))⟩⟩]

/-- The largest squared distance of two points whose coordinates are within `e` of those of `x` and
`y`. -/
def farthest (n : Nat) (x y : Vec) (e : Rat) :
    { most : Rat // ∀ (K : Type) [OrderedField K] (a b : Nat → K),
      (∀ j < n, Near (a j) (x.val j) ⟦e⟧) → (∀ j < n, Near (b j) (y.val j) ⟦e⟧) →
      dist2 n a b ≤ ⟦most⟧ } :=
  let apart := Vec.mix n 1 x (-1) y
  let gaps := Vec.mix n 1 apart.abs (2 * e) ⟨table n fun _ => 1, 1⟩
  ⟨gaps.dot n gaps, fun K _ a b nearFirst nearSecond => by
    rw [Vec.ofRat_dot, dot_self]; refine sum_le fun j hj => ?_
    rw [Lean.Grind.Semiring.pow_two (gaps.val j)]; refine (Near.square ?_).2.2
    have size := apart.near_abs (K := K) j
    have one : Vec.val (K := K) ⟨table n fun _ => 1, 1⟩ j = 1 := by simp [Vec.val, Vec.nth, hj]
    have first := nearFirst j hj; have second := nearSecond j hj
    simp only [gaps, Vec.val_mix _ _ _ _ hj, one]; generalize apart.abs.val (K := K) j = s at size
    simp only [apart, Vec.val_mix _ _ _ _ hj, Near, ofRat_mul, ofRat_neg, ofRat_one, ofRat_two]
      at size first second ⊢
    clear nearFirst nearSecond one; grind⟩

/-- If this were inlined, the compiler would start each task only where its result is read. -/
@[noinline] private def sideBySide {α β} (first : Unit → α) (second : Unit → β) : α × β :=
  let one := Task.spawn first
  let other := Task.spawn second
  (one.get, other.get)

def margin : Rule := fun {c} given claim => do
  claim.allow "kind first second first_point second_point weights lower upper depth"
  let depth ← c.readDepth claim
  let (first, second) ← c.readTwoSets claim
  let w ← claim.field "weights" (row (c.width depth))
  let (lower, upper) := (← claim.field "lower" number, ← claim.field "upper" number)
  let images ← given.enclosures depth
  let levels := images.levels (.of w)
  let ⟨above, onFirst⟩ := levels.bandOf first
  let ⟨below, onSecond⟩ := levels.bandOf second
  let gap := above.1 - below.2
  let norm := Vec.dot (c.width depth) (.of w) (.of w)
  let ⟨wide⟩ ← need (0 < gap ∧ 0 < norm ∧ norm * lower ≤ gap ^ 2)
    s!"the band's squared width is {if 0 < gap then gap ^ 2 / norm else 0}"
  let (x, y) := sideBySide (fun _ => claim.field "first_point" (images.hullPoint first))
    fun _ => claim.field "second_point" (images.hullPoint second)
  let (x, y) := (← x, ← y)
  let ⟨farthest, near⟩ := farthest (c.width depth) x y images.error
  let ⟨short⟩ ← need (farthest ≤ upper) "the combinations are further apart than upper"
  have apart (K : Type) [FieldFor c.graph K] (x y : Nat → K)
    (h : ⟦gap⟧ ≤ dot (c.width depth) (vector w) x - dot (c.width depth) (vector w) y) :
      0 < dist2 (c.width depth) x y ∧ ⟦lower⟧ ≤ dist2 (c.width depth) x y := by
    have far := gap_le (Std.le_of_lt (cast_pos K wide.1)) h
    have pos := cast_pos K wide.2.1; have low := cast_le K wide.2.2
    simp only [norm, Vec.ofRat_dot, Vec.val_of, ofRat_mul, ofRat_sq] at pos low
    refine ⟨(Lean.Grind.Field.IsOrdered.mul_lt_mul_iff_of_pos_left pos).1 ?_,
      le_of_mul_le pos (Std.le_trans low far)⟩
    have := mul_pos (cast_pos K wide.1) (cast_pos K wide.1); grind
  have across (K : Type) [FieldFor c.graph K] (x y : Nat → K) (hx : c.Hull depth first x)
    (hy : c.Hull depth second y) :
      ⟦gap⟧ ≤ dot (c.width depth) (vector w) x - dot (c.width depth) (vector w) y := by
    have := onFirst K x hx; have := onSecond K y hy; simp only [gap, ofRat_sub]; clear apart; grind
  let result : Proved c :=
    ⟨.margin depth first second lower upper, fun K _ => ⟨fun x y hx hy =>
      apart K x y (across K x y hx hy),
    let ⟨a, inFirst, nearFirst⟩ := x.2 K; let ⟨b, inSecond, nearSecond⟩ := y.2 K
    ⟨a, b, inFirst, inSecond, Std.le_trans (near K a b nearFirst nearSecond) (cast_le K short)⟩⟩⟩
  if chain : c.layers.size ≠ 0 ∧ depth > 0 then
    if let .ok found := given.factors chain.1 0 depth then
      if pos : 0 < found.upper then
        return [⟨.inputMargin depth first second w gap (lower / found.upper), fun K _ => ⟨across K,
            fun x y h => le_of_mul_le (cast_pos K pos) <| by
          have := (found.holds K x y).2
          simp only [Nat.zero_add] at this
          rw [← ofRat_mul, show found.upper * (lower / found.upper) = lower by grind]
          exact Std.le_trans (apart K _ _ h).2 this⟩⟩, result]
  return [result]

end Hullproof
