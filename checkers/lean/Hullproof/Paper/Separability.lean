import Hullproof.Algebra.Hull
import Hullproof.Algebra.Lists
/-! Theorems 2 to 6 of An, Boussaid and Bennamoun, for all finite sets in any linearly ordered
field. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K]

structure Plane (K : Type) where (weights : Nat → K) (bias : K)
def Plane.level (h : Plane K) (n : Nat) (x : Nat → K) : K := dot n h.weights x + h.bias
/-- A rectified linear transformation of `n` inputs. It has one output for each unit. -/
noncomputable def rlt (n : Nat) (units : List (Plane K)) (x : Nat → K) (k : Nat) : K :=
  (units.map fun h => relu (h.level n x)).getD k 0
/-- Among the first `count` of the points `z`, a hyperplane strictly separates those with `A` from
those with `B`. -/
def Separable (n count : Nat) (z : Nat → Nat → K) (A B : Nat → Prop) : Prop :=
  ∃ h : Plane K, ∀ i < count, (A i → 0 < h.level n (z i)) ∧ (B i → h.level n (z i) < 0)

/-- A DCHD with strict separators. Class k has `L k` parts, and point i is in part `part i` of class
`label i`. -/
structure Decomposition (K : Type) [OrderedField K] where
  (n count classes : Nat) (point : Nat → Nat → K) (label part L : Nat → Nat)
  inside : ∀ i < count, label i < classes ∧ part i < L (label i)
  /-- `separator k a l b` is negative on part a of class k, and positive on part b of another class
  l. -/
  separator : Nat → Nat → Nat → Nat → Plane K
  strict : ∀ i < count, ∀ l < classes, l ≠ label i → ∀ b < L l,
    (separator (label i) (part i) l b).level n (point i) < 0 ∧
      0 < (separator l b (label i) (part i)).level n (point i)

section Lemmas
variable {n count : Nat} {z : Nat → Nat → K} {A B : Nat → Prop}

theorem Separable.symm (h : Separable n count z A B) : Separable n count z B A :=
  let ⟨h, sides⟩ := h
  ⟨⟨fun j => -h.weights j, -h.bias⟩, fun i hi => by
    have := sides i hi; simp only [Plane.level, dot_neg] at *; grind⟩
theorem Separable.hulls (h : Separable n count z A B) (x) :
    InHull n z (fun i => i < count ∧ A i) x → ¬ InHull n z (fun i => i < count ∧ B i) x := by
  obtain ⟨h, sides⟩ := h; intro first second
  exact Std.lt_irrefl <| Std.lt_trans
    (first.lt_dot (w := h.weights) (low := -h.bias) fun i hi => by
      have := (sides i hi.1).1 hi.2; unfold Plane.level at this; clear sides; grind)
    (second.dot_lt fun i hi => by
      have := (sides i hi.1).2 hi.2; unfold Plane.level at this; clear sides; grind)

theorem sum_of_units {units chosen : List (Plane K)} (sub : chosen ⊆ units) :
    ∃ w, ∀ x, dot units.length w (rlt n units x) = total chosen fun h => relu (h.level n x) := by
  induction chosen with
  | nil => exact ⟨fun _ => 0, fun _ => dot_comm.trans dot_zero⟩
  | cons h rest ih =>
    obtain ⟨w, others⟩ := ih (List.subset_of_cons_subset sub)
    obtain ⟨k, hk, rfl⟩ := List.getElem_of_mem (sub List.mem_cons_self)
    refine ⟨fun j => (if k = j then 1 else 0) + w j, fun x => ?_⟩
    rw [total_cons, ← others, show relu (units[k].level n x) = rlt n units x k by
      simp [rlt, hk], ← dot_unit (x := rlt n units x) hk]
    simp only [dot, Lean.Grind.Semiring.right_distrib, sum_add]

theorem room_below (f : Nat → K) (pos : ∀ i < count, B i → 0 < f i) : ∃ c, 0 < c ∧ ∀ i < count,
    B i → c < f i := by
  induction count with
  | zero => exact ⟨1, Lean.Grind.OrderedRing.zero_lt_one, nofun⟩
  | succ count ih =>
    obtain ⟨c, hc, below⟩ := ih fun i hi => pos i (by omega)
    by_cases fits : B count → c < f count
    · exact ⟨c, hc, by grind⟩
    · have := pos count (by omega) (by grind)
      obtain ⟨half, twice⟩ : ∃ half, half * 2 = f count :=
        ⟨_, Lean.Grind.Field.div_mul_cancel (by grind)⟩
      exact ⟨half, by grind, by grind⟩

/-- If some units are all 0 on `A`, and each point of `B` is positive on one of them, their sum
separates the images. -/
theorem separable_of_fence {units fence : List (Plane K)} (sub : fence ⊆ units)
    (quiet : ∀ i < count, A i → ∀ h ∈ fence, h.level n (z i) < 0)
    (loud : ∀ i < count, B i → ∃ h ∈ fence, 0 < h.level n (z i)) :
        Separable units.length count (fun i => rlt n units (z i)) A B := by
  obtain ⟨w, sum⟩ := sum_of_units (n := n) sub
  have nonneg (list : List (Plane K)) (x) : 0 ≤ total list fun h => relu (h.level n x) :=
    total_nonneg fun h _ => by have := relu_cases (h.level n x); clear quiet loud sum; grind
  obtain ⟨c, pos, below⟩ :=
      room_below (B := B) (fun i => total fence fun h => relu (h.level n (z i))) fun i hi b => by
    obtain ⟨h, member, pos⟩ := loud i hi b
    obtain ⟨s, t, rfl⟩ := List.append_of_mem member
    have := nonneg s (z i); have := nonneg t (z i); have := relu_cases (h.level n (z i))
    simp only [total_append, total_cons]; clear quiet loud sum nonneg; grind
  refine ⟨⟨fun j => -w j, c⟩, fun i hi => ?_⟩
  rw [Plane.level, dot_neg, sum]
  refine ⟨fun a => ?_, fun b => by have := below i hi b; clear quiet loud sum nonneg below; grind⟩
  have := total_le (list := fence) (f := fun h => relu (h.level n (z i)))
      (g := fun h => 0 * (0 : K)) fun h member => by
    have := quiet i hi a h
      member; have := relu_cases (h.level n (z i)); clear quiet loud sum nonneg below; grind
  rw [← mul_total] at this; clear quiet loud sum nonneg below; grind

theorem length_flatMap {α} (m : Nat) (f : Nat → List α) :
    ((List.range m).flatMap f).length = ∑ k < m, (f k).length := by
  induction m <;> simp_all [List.range_succ, sum_succ]
theorem sum_const (m a : Nat) : (sum m fun _ => a) = m * a := by
    induction m <;> simp_all [sum_succ, Nat.succ_mul]
end Lemmas

namespace Decomposition
variable (D : Decomposition K)
/-- The parts of the classes other than k. -/
def others (k : Nat) : Nat := ∑ l < D.classes, if l = k then 0 else D.L l
noncomputable def image (first : List (Plane K)) (i : Nat) : Nat → K := rlt D.n first (D.point i)
/-- The images `z` of class k are linearly separable from those of all other classes. -/
def Splits (n : Nat) (z : Nat → Nat → K) (k : Nat) : Prop :=
  Separable n D.count z (D.label · = k) (D.label · ≠ k)

def fence (k a : Nat) : List (Plane K) := (List.range D.classes).flatMap fun l =>
    if l = k then [] else (List.range (D.L l)).map (D.separator k a l)
def fences (k : Nat) : List (Plane K) := (List.range (D.L k)).flatMap (D.fence k)
theorem length_fences (k) : (D.fences k).length = D.L k * D.others k := by
  simp only [fences, fence, length_flatMap, apply_ite List.length, List.length_map,
    List.length_range, List.length_nil, sum_const, others]
theorem fence_quiet {i} (hi : i < D.count) : ∀ h ∈ D.fence (D.label i) (D.part i),
    h.level D.n (D.point i) < 0 := by
  simp only [fence, List.mem_flatMap, List.mem_range, List.mem_ite_nil_left, List.mem_map]
  rintro _ ⟨l, hl, ne, b, hb, rfl⟩; exact (D.strict i hi l hl ne b hb).1

theorem part_separable {first k a} (sub : D.fences k ⊆ first) (hk : k < D.classes)
    (ha : a < D.L k) :
    Separable first.length D.count (D.image first) (fun i => D.label i = k ∧ D.part i = a)
        (D.label · ≠ k) :=
  separable_of_fence (fence := D.fence k a) (fun _ h => sub (List.mem_flatMap.2 ⟨a, by simpa, h⟩))
    (fun i hi own => own.1 ▸ own.2 ▸ D.fence_quiet hi) fun i hi ne =>
      ⟨_, List.mem_flatMap.2 ⟨_, List.mem_range.2 (D.inside i hi).1, by
        rw [if_neg ne]; exact List.mem_map_of_mem (List.mem_range.2 (D.inside i hi).2)⟩,
          (D.strict i hi k hk (Ne.symm ne) a ha).2⟩
theorem class_separable {first k} (sub : D.fences k ⊆ first) (hk : k < D.classes)
    (one : D.L k = 1) : D.Splits first.length (D.image first) k :=
  let ⟨h, sides⟩ := D.part_separable (a := 0) sub hk (by omega)
  ⟨h, fun i hi => ⟨fun own => (sides i hi).1 ⟨own, by
    have := (D.inside i hi).2; rw [own] at this; omega⟩, (sides i hi).2⟩⟩

/-- One more unit for each part of class k makes that class separable, whatever else the second
layer has. -/
theorem second_layer {first} (k) : ∃ own : List (Plane K), own.length = D.L k ∧
    (D.fences k ⊆ first → k < D.classes → ∀ second, own ⊆ second →
    D.Splits second.length (fun i => rlt first.length second (D.image first i)) k) := by
  by_cases given : D.fences k ⊆ first ∧ k < D.classes
  · let plane (a : { a // a ∈ List.range (D.L k) }) :=
      D.part_separable given.1 given.2 (List.mem_range.1 a.2)
    refine ⟨(List.range (D.L k)).attach.map fun a => (plane a).choose, by
        simp, fun _ _ second sub =>
      (separable_of_fence sub (fun i hi ne => List.forall_mem_map.2 fun a _ =>
        ((plane a).choose_spec i hi).2 ne) fun i hi own => ?_).symm⟩
    have member := List.mem_range.2 (own ▸ (D.inside i hi).2 : D.part i < D.L k)
    exact ⟨_, List.mem_map_of_mem (List.mem_attach _ ⟨_, member⟩),
      ((plane ⟨_, member⟩).choose_spec i hi).1 ⟨own, rfl⟩⟩
  · exact ⟨.replicate (D.L k) ⟨fun _ => 0, 0⟩, by simp, fun sub hk => absurd ⟨sub, hk⟩ given⟩

theorem length_of_two (two : D.classes = 2) : (D.fences 0).length = D.L 0 * D.L 1 := by
    simp [length_fences, others, two, sum_succ]
def allFences : List (Plane K) := (List.range D.classes).flatMap D.fences
theorem fences_subset {k} (hk : k < D.classes) : D.fences k ⊆ D.allFences :=
  fun _ h => List.mem_flatMap.2 ⟨k, by simpa, h⟩
end Decomposition

variable (D : Decomposition K)

/-- If class 0 is one part, then L₁ units map it to 0 and make the two classes linearly
separable. -/
theorem theorem_2 (two : D.classes = 2) (one : D.L 0 = 1) :
    ∃ first : List (Plane K), first.length = D.L 1 ∧
    (∀ i < D.count, D.label i = 0 → ∀ j, D.image first i j = 0) ∧
        D.Splits first.length (D.image first) 0 := by
  refine ⟨D.fences 0, by simp [D.length_of_two two, one], fun i hi own j => ?_,
                           D.class_separable (fun _ => id) (by omega) one⟩
  have quiet := D.fence_quiet hi
  rw [own, show D.part i = 0 by have := (D.inside i hi).2; rw [own] at this; omega] at quiet
  simp only [Decomposition.image, rlt, Decomposition.fences, one, List.range_one,
    List.flatMap_singleton, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases found : (D.fence 0 0)[j]? with
  | none => rfl
  | some h => exact if_neg (Std.not_le.2 (quiet h (List.mem_of_getElem? found)))

/-- L₀L₁ units make the hull of all of class 1 disjoint from that of each part of class 0. -/
theorem theorem_3 (two : D.classes = 2) :
    ∃ first : List (Plane K), first.length = D.L 0 * D.L 1 ∧ ∀ a < D.L 0, ∀ x,
    InHull first.length (D.image first) (fun i => i < D.count ∧ D.label i = 0 ∧ D.part i = a) x →
    ¬ InHull first.length (D.image first) (fun i => i < D.count ∧ D.label i ≠ 0) x :=
  ⟨D.fences 0, D.length_of_two two,
    fun _ ha => (D.part_separable (fun _ => id) (by omega) ha).hulls⟩

/-- Two layers of L₀L₁ and L₀ units make two classes linearly separable. -/
theorem theorem_4 (two : D.classes = 2) :
    ∃ first second : List (Plane K), first.length = D.L 0 * D.L 1 ∧ second.length = D.L 0 ∧
    D.Splits second.length (fun i => rlt first.length second (D.image first i)) 0 :=
  let ⟨second, length, splits⟩ := D.second_layer (first := D.fences 0) 0
  ⟨D.fences 0, second, D.length_of_two two, length, splits (fun _ => id) (by omega) second fun _ =>
    id⟩

/-- If each of m classes is one part, m(m − 1) units make each linearly separable from the rest. -/
theorem theorem_5 (one : ∀ k < D.classes, D.L k = 1) :
    ∃ first : List (Plane K), first.length = D.classes * (D.classes - 1) ∧
    ∀ k < D.classes, D.Splits first.length (D.image first) k := by
  refine ⟨D.allFences, ?_, fun k hk => D.class_separable (D.fences_subset hk) hk (one k hk)⟩
  have count (m k : Nat) : (∑ l < m, if l = k then 0 else 1) = if k < m then m - 1 else m := by
    induction m with
    | zero => rfl
    | succ m ih => rw [sum_succ, ih]; grind
  rw [Decomposition.allFences, length_flatMap, ← sum_const]
  exact sum_ext fun k hk => by simp +contextual only [D.length_fences, Decomposition.others, one,
    hk, count, if_true, Nat.one_mul]

/-- Two layers, with a unit for each ordered pair of parts of different classes and then one for
each part, make each class linearly separable from the rest. -/
theorem theorem_6 : ∃ first second : List (Plane K), first.length = (∑ k < D.classes,
    D.L k * D.others k) ∧ second.length = sum D.classes D.L ∧
    ∀ k < D.classes,
        D.Splits second.length (fun i => rlt first.length second (D.image first i)) k :=
  let own k := D.second_layer (first := D.allFences) k
  ⟨D.allFences, (List.range D.classes).flatMap fun k => (own k).choose, by
    simp only [Decomposition.allFences, length_flatMap, D.length_fences],
    (length_flatMap ..).trans (sum_ext fun k _ => (own k).choose_spec.1),
    fun k hk => (own k).choose_spec.2 (D.fences_subset hk) hk _ fun _ h => List.mem_flatMap.2 ⟨k, by
      simpa, h⟩⟩

end Hullproof.Paper
