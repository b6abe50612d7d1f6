import Hullproof.Paper.Separators
/-! Definition 1 of An, Boussaid and Bennamoun: disjoint convex hull decompositions. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K]

/-- Finite sets in `n` dimensions, as `count` points of which each has a class. -/
structure Sets (K : Type) where
  (n count classes : Nat) (point : Nat → Nat → K) (label : Nat → Nat)
  inside : ∀ i < count, label i < classes

namespace Sets
variable (X : Sets K)
def Disjoint : Prop :=
  ∀ i < X.count, ∀ j < X.count, Same X.n (X.point i) (X.point j) → X.label i = X.label j
/-- No point of another class lies in the hull of class k. -/
def ConvexlySeparable (k : Nat) : Prop := ∀ j < X.count, X.label j ≠ k →
  ¬ InHull X.n X.point (fun i => i < X.count ∧ X.label i = k) (X.point j)
def PairwiseSeparable : Prop := ∀ k < X.classes, ∀ l < X.classes, k ≠ l →
  Apart X.n X.count X.point (X.label · = k) (X.label · = l)
/-- The images `z` of class k are linearly separable from those of all other classes. -/
def Splits (n : Nat) (z : Nat → Nat → K) (k : Nat) : Prop :=
  Separable n X.count z (X.label · = k) (X.label · ≠ k)
/-- The number of points of class k among the first `i`. -/
def before (k i : Nat) : Nat := ∑ j < i, if X.label j = k then 1 else 0
end Sets

/-- A DCHD. Class k has `L k` parts, and point i is in part `part i` of its class. -/
structure Decomposition (X : Sets K) where
  (part L : Nat → Nat)
  inside : ∀ i < X.count, part i < L (X.label i)
  apart : ∀ k < X.classes, ∀ l < X.classes, k ≠ l → ∀ a b, Apart X.n X.count X.point
    (fun i => X.label i = k ∧ part i = a) fun i => X.label i = l ∧ part i = b

variable {X : Sets K}

theorem exists_member {n p S} {x : Nat → K} (h : InHull n p S x) : ∃ i, S i := by
  obtain ⟨_ | m, index, _, each, one, _⟩ := h
  · exact absurd one Lean.Grind.Field.zero_ne_one
  · exact ⟨_, (each 0 (by omega)).1⟩

theorem Sets.before_lt {i j} (h : i < j) : X.before (X.label i) i < X.before (X.label i) j := by
  induction h with
  | refl => simp [before, sum_succ]
  | step _ ih => exact Nat.lt_of_lt_of_le ih (by simp [before, sum_succ])

/-- If each point is a part of its own, the hull of a part is that point. -/
theorem Sets.single_point {k a x} (h : InHull X.n X.point
    (fun i => i < X.count ∧ X.label i = k ∧ X.before k i = a) x) :
    ∃ i < X.count, X.label i = k ∧ Same X.n (X.point i) x := by
  obtain ⟨i, hi, rfl, rfl⟩ := exists_member h
  refine ⟨i, hi, rfl, fun j hj => ?_⟩
  have := h.between hj (low := X.point i j) (high := X.point i j) fun l ⟨_, own, place⟩ => by
    have := X.before_lt (i := i) (j := l); have := own ▸ X.before_lt (i := l) (j := i)
    obtain rfl : l = i := by omega
    exact ⟨Std.le_refl _, Std.le_refl _⟩
  exact Std.le_antisymm this.1 this.2

/-- Each point is a part of its own. -/
def Sets.Disjoint.decomposition (h : X.Disjoint) : Decomposition X where
  part i := X.before (X.label i) i
  L k := X.before k X.count
  inside _ := X.before_lt
  apart k _ l _ ne a b x first second := by
    have single {k a} (inPart : InHull X.n X.point
        (fun i => i < X.count ∧ X.label i = k ∧ X.before (X.label i) i = a) x) :=
      X.single_point (k := k) (a := a) <|
        inPart.mono fun _ h => ⟨⟨h.1, h.2.1, h.2.1 ▸ h.2.2⟩, .rfl⟩
    obtain ⟨i, hi, rfl, one⟩ := single first
    obtain ⟨j, hj, rfl, other⟩ := single second
    exact ne (h i hi j hj (one.trans other.symm))

/-- Finite sets have a DCHD just if they are disjoint. -/
theorem definition_1 : Nonempty (Decomposition X) ↔ X.Disjoint :=
  ⟨fun ⟨D⟩ i hi j hj same => Classical.byContradiction fun ne =>
    D.apart _ (X.inside i hi) _ (X.inside j hj) ne _ _ (X.point i) (.point ⟨hi, rfl, rfl⟩)
      (.same (.point ⟨hj, rfl, rfl⟩) same), fun h => ⟨h.decomposition⟩⟩

/-- Each class is one part. -/
def Sets.PairwiseSeparable.decomposition (h : X.PairwiseSeparable) : Decomposition X where
  part _ := 0
  L _ := 1
  inside _ _ := Nat.one_pos
  apart k hk l hl ne _ _ x first second := h k hk l hl ne x
    (first.mono fun _ h => ⟨⟨h.1, h.2.1⟩, .rfl⟩) (second.mono fun _ h => ⟨⟨h.1, h.2.1⟩, .rfl⟩)

/-- A separator that is positive on one part and negative on another. -/
theorem Decomposition.exists_separator (D : Decomposition X) (k a l b : Nat) : ∃ h : Plane K,
    k < X.classes → l < X.classes → k ≠ l → ∀ i < X.count,
      (X.label i = l ∧ D.part i = b → 0 < h.level X.n (X.point i)) ∧
      (X.label i = k ∧ D.part i = a → h.level X.n (X.point i) < 0) := by
  by_cases given : k < X.classes ∧ l < X.classes ∧ k ≠ l
  · exact (D.apart k given.1 l given.2.1 given.2.2 a b).separable.symm.imp fun _ h _ _ _ => h
  · exact ⟨⟨fun _ => 0, 0⟩, fun hk hl ne => absurd ⟨hk, hl, ne⟩ given⟩

end Hullproof.Paper
