import Hullproof.Algebra.Lists
import Hullproof.Algebra.Packing
/-! A chain of layers at many points at once. The values stay packed from layer to layer, and are
parted only at the depths that a claim reads. -/
namespace Hullproof
open Lanes
variable {K : Type} [OrderedField K] {count n : Nat} {y : Nat → Nat → K}

/-- Vectors as `scale` times packed integers, whose magnitudes are at most `most`. -/
structure Batch where
  (packed : Packed) (scale : Rat) (most : Nat)
  /-- Some may be negative. -/
  signed : Bool
  /-- No lane has been too narrow so far. -/
  sound : Bool

theorem Terms.at_le (terms : Terms) (j) : (terms.at j).natAbs ≤ terms.weight := by
  induction terms with
  | nil => simp
  | cons t rest ih => simp only [at_cons, weight, List.map_cons, List.sum_cons] at *; omega

namespace Batch
variable {X : Batch} {P : Packing count}

/-- The batch holds the `count` vectors `y p`. Spare lanes keep to its bounds. -/
def Is (X : Batch) (P : Packing count) (n : Nat) (y : Nat → Nat → K) : Prop :=
  X.sound → ∃ f, P.Holds X.packed n f ∧ ∀ p, ∀ j < n,
    (f p j).natAbs ≤ X.most ∧ (X.signed = false → 0 ≤ f p j) ∧
      (p < count → ⟦X.scale * f p j⟧ = y p j)
theorem Is.same {z : Nat → Nat → K} (h : X.Is P n y) (same : ∀ p, Same n (y p) (z p)) :
    X.Is P n z := fun sound =>
  (h sound).imp fun _ h => ⟨h.1, fun p j hj => same p j hj ▸ h.2 p j hj⟩

def of (P : Packing count) (n : Nat) (A : Matrix) : Batch :=
  ⟨P.pack n fun p => Terms.dense (A.rows.nth p) n, A.scale, (greatestOf A.rows Terms.weight).1,
    true, true⟩
theorem is_of (P : Packing count) (n A) : (of P n A).Is (K := K) P n A.row := fun _ =>
  ⟨fun p => (Terms.dense (A.rows.nth p) n).nth,
      P.holds_pack n fun p => Terms.dense (A.rows.nth p) n, fun p j hj => by
    simp only [Terms.nth_dense _ hj]
    exact ⟨Nat.le_trans (Terms.at_le ..) ((greatestOf A.rows Terms.weight).2 p), nofun,
      fun _ => rfl⟩⟩

def affine (X : Batch) (P : Packing count) (n m : Nat) (A : Matrix) (bias : Vec) : Batch :=
  let scales := Vec.of #[A.scale * X.scale, bias.scale]
  let s := scales.integers.nth 0
  let t := scales.integers.nth 1
  { packed := P.map X.packed m fun block i =>
      s * Terms.dot n block (A.rows.nth i) 0 0 + t * bias.integers.nth i * P.ones.1
    most := (greatest m fun i =>
      s.natAbs * (Terms.weight (A.rows.nth i) * X.most) + (t * bias.integers.nth i).natAbs).1
    scale := scales.scale, signed := true, sound := X.sound }
theorem Is.affine (h : X.Is P n y) (m A bias) :
    (X.affine P n m A bias).Is P m fun p i => A.apply n (y p) i + bias.val i := fun sound => by
  obtain ⟨f, holds, each⟩ := h sound
  let scales := Vec.of #[A.scale * X.scale, bias.scale]
  refine ⟨fun p i => scales.integers.nth 0 * Terms.plainDot n (f p) (A.rows.nth i) +
      scales.integers.nth 1 * bias.integers.nth i,
    P.holds_map holds fun block start h i _ => ?_, fun p i hi => ⟨?_, nofun, fun hp => ?_⟩⟩
  · rw [Terms.dot_plain, Terms.plainDot_joined h, P.ones.2, ← joined_const _ start]
    simpa only [Int.one_mul] using joined_mix _ 1 _ _ start P.size
  · refine Nat.le_trans (Nat.le_trans (Int.natAbs_add_le ..) (Nat.add_le_add_right ?_ _))
      ((greatest m fun i =>
        (scales.integers.nth 0).natAbs * (Terms.weight (A.rows.nth i) * X.most) +
        (scales.integers.nth 1 * bias.integers.nth i).natAbs).2 i hi)
    rw [Int.natAbs_mul]
    exact Nat.mul_le_mul_left _ (Terms.plainDot_le (fun j hj => (each p j hj).1) _)
  · let x : Vec := ⟨table n (f p), X.scale⟩
    have same : Same n x.val (y p) := fun j hj => by
      simpa only [x, Vec.val, Vec.nth, nth_table _ hj] using (each p j hj).2.2 hp
    have plain : Terms.plainDot n (f p) (A.rows.nth i) =
        Terms.dot n x.integers (A.rows.nth i) 0 0 := by
      simp +contextual [Terms.dot_plain, Terms.plainDot, x]
    have first : scales.scale * _ = A.scale * X.scale := Vec.nth_of #[_, bias.scale] 0
    have second : scales.scale * _ = bias.scale := Vec.nth_of #[A.scale * X.scale, _] 1
    show ⟦scales.scale * _⟧ = _
    simp only [← A.apply_congr same, ← Matrix.ofRat_dot, Vec.val, ← ofRat_add, plain]; congr 1
    simp only [Matrix.dot, Vec.nth, Rat.intCast_add, Rat.intCast_mul, Rat.mul_add,
      ← Rat.mul_assoc]
    rw [first, second]

/-- Each vector, and then its negative. -/
def mirrored (X : Batch) (P : Packing count) (n : Nat) : Batch :=
  { X with signed := true, packed := P.map X.packed (2 * n) fun block i =>
      if i < n then block.nth i else -block.nth (i - n) }
theorem Is.mirrored (h : X.Is P n y) :
    (X.mirrored P n).Is P (2 * n) fun p i => if i < n then y p i else -y p (i - n) :=
    fun sound => by
  obtain ⟨f, holds, each⟩ := h sound
  refine ⟨fun p i => if i < n then f p i else -f p (i - n),
    P.holds_map holds fun block start h i hi => ?_, fun p i hi => ?_⟩ <;>
    by_cases first : i < n <;> simp only [first, if_true, if_false]
  · exact h i first
  · simpa [h (i - n) (by omega)] using
      joined_mix (bits := P.top + 1) (-1) 0 (f · (i - n)) (fun _ => 0) start P.size
  · exact ⟨(each p i first).1, nofun, (each p i first).2.2⟩
  · have ⟨small, _, value⟩ := each p (i - n) (by omega)
    exact ⟨(Int.natAbs_neg _).symm ▸ small, nofun, fun hp => by
      rw [← value hp, ← ofRat_neg, Rat.intCast_neg, Rat.mul_neg]; rfl⟩

def rectified (X : Batch) (P : Packing count) (n : Nat) : Batch :=
  let signs := (2 ^ P.top : Nat) * P.ones.1
  { X with packed := P.map X.packed n fun block i => rectify P.top signs (block.nth i)
           signed := false, sound := X.sound ∧ X.most < 2 ^ P.top ∧ 0 ≤ X.scale }
theorem Is.rectified (h : X.Is P n y) : (X.rectified P n).Is P n fun p i => relu (y p i) :=
    fun sound => by
  have ⟨sound, fits, pos⟩ := of_decide_eq_true sound
  obtain ⟨f, holds, each⟩ := h sound
  refine ⟨fun p i => max (f p i) 0, P.holds_map holds fun block start h i hi => ?_,
    fun p i hi => ⟨?_, fun _ => Int.le_max_right .., fun hp => ?_⟩⟩
  · rw [h i hi, P.ones.2, ← joined_const _ start]
    exact rectify_eq (fun p => Nat.lt_of_le_of_lt (each p i hi).1 fits) ..
  · exact Nat.le_trans (by dsimp only; omega) (each p i hi).1
  · have := Vec.val_relu (K := K) (n := 1) (i := 0) ⟨#[f p i], X.scale⟩ (by omega)
    simp only [Vec.relu, pos, if_true, Vec.val, Vec.nth, nth_table _ Nat.one_pos] at this
    simp only [← (each p i hi).2.2 hp]; exact this

/-- A leaky unit is max(0, t) − slope · max(0, −t). -/
def layer (X : Batch) (P : Packing count) (n : Nat) (l : Layer) : Batch :=
  let t := X.affine P n l.units l.weights (.of l.bias)
  let both (_ : Unit) := (t.mirrored P l.units).rectified P (2 * l.units)
  match l.activation with
  | .linear => t
  | .relu => t.rectified P l.units
  | .bidirectional => both ()
  | .leaky slope =>
    let w := Vec.of #[1, -slope]
    (both ()).affine P (2 * l.units) l.units
      ⟨table l.units fun i => [(i, w.integers.nth 0), (l.units + i, w.integers.nth 1)], w.scale⟩
      (.of #[])
theorem Is.layer (h : X.Is P n y) (l : Layer) :
    (X.layer P n l).Is P l.outputs fun p => l.apply n (y p) := by
  have t := (h.affine l.units l.weights (.of l.bias)).same (z := fun p => l.sums n (y p))
    fun p i _ => by simp [Layer.sums]
  unfold Batch.layer Layer.outputs Layer.apply
  cases l.activation <;> simp only [reduceCtorEq, if_false, if_true]
  · exact t
  · exact t.rectified
  · rename_i slope
    refine (t.mirrored.rectified.affine _ _ _).same fun p i hi => ?_
    have first : _ * _ = (1 : Rat) := Vec.nth_of #[1, -slope] 0
    have second : _ * _ = -slope := Vec.nth_of #[1, -slope] 1
    have inside : i < 2 * l.units ∧ l.units + i < 2 * l.units ∧ ¬ l.units + i < l.units := by omega
    simp only [Matrix.apply_terms, nth_table _ hi, List.filter, inside, decide_true, total_cons,
      total_nil, first, second, hi, if_true, if_false, Nat.add_sub_cancel_left, relu_neg]
    simp [vector, nth_eq]; clear first second h t; grind
  · exact t.mirrored.rectified.same fun p i _ => by dsimp only; split <;> rfl

/-- The same vectors in the wider lanes of `Q`. -/
def repacked (X : Batch) (P Q : Packing count) (n : Nat) : Batch :=
  let vectors := P.unpack X.packed n X.signed id
  { X with packed := Q.pack n vectors.nth, sound := X.sound ∧ X.most < 2 ^ P.top }
theorem Is.repacked (h : X.Is P n y) (Q : Packing count) : (X.repacked P Q n).Is Q n y :=
    fun sound => by
  have ⟨sound, fits⟩ := of_decide_eq_true sound
  obtain ⟨f, holds, each⟩ := h sound
  refine ⟨fun p => ((P.unpack X.packed n X.signed id).nth p).nth,
    Q.holds_pack n (P.unpack X.packed n X.signed id).nth, fun p j hj => ?_⟩
  dsimp only; by_cases hp : p < count
  · rw [P.nth_unpack holds id hp fun j hj p =>
      ⟨Nat.lt_of_le_of_lt (each p j hj).1 fits, (each p j hj).2.1⟩, id, nth_table _ hj]
    exact each p j hj
  · rw [Packing.unpack, nth_table', if_neg hp]
    exact ⟨Nat.zero_le _, fun _ => Int.le_refl _, (absurd · hp)⟩

/-- The vectors as the rows of a matrix, unless the lanes were too narrow. -/
def rows (X : Batch) (P : Packing count) (n : Nat) : Option Matrix :=
  if X.sound ∧ X.most < 2 ^ P.top then
    some ⟨P.unpack X.packed n X.signed fun a => Terms.gather a.nth n [], X.scale⟩
  else none
theorem Is.rows (h : X.Is P n y) {A} (found : X.rows P n = some A) {p} (hp : p < count) :
    Same n (A.row p) (y p) := fun j hj => by
  obtain ⟨⟨sound, fits⟩, same⟩ := Option.ite_none_right_eq_some.1 found
  obtain ⟨f, holds, each⟩ := h sound
  rw [← Option.some.inj same, Matrix.row, Matrix.entry_eq, P.nth_unpack holds _ hp fun j hj p =>
      ⟨Nat.lt_of_le_of_lt (each p j hj).1 fits, (each p j hj).2.1⟩,
    Terms.at_gather, if_pos hj, nth_table _ hj, Terms.at_nil, Int.add_zero]
  exact (each p j hj).2.2 hp

end Batch
end Hullproof
