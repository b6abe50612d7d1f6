import Hullproof.Algebra.Lists
import Hullproof.Paper.Decompositions
/-! Theorems 2 to 6 of An, Boussaid and Bennamoun, for all finite sets in any linearly ordered
field. A name that ends in `_units` adds how many units serve for a given DCHD. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K]

/-- A rectified linear transformation of `n` inputs. It has one output for each unit. -/
noncomputable def rlt (n : Nat) (units : List (Plane K)) (x : Nat → K) (k : Nat) : K :=
  (units.map fun h => relu (h.level n x)).getD k 0
noncomputable def Sets.image (X : Sets K) (first : List (Plane K)) (i : Nat) : Nat → K :=
  rlt X.n first (X.point i)

section Classifiers
variable {n count : Nat} {z : Nat → Nat → K} {A B : Nat → Prop}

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

theorem room_below (f : Nat → K) (pos : ∀ i < count, B i → 0 < f i) :
    ∃ c, 0 < c ∧ ∀ i < count, B i → c < f i := by
  classical
  have := exists_between (lower := [0]) (upper := ((List.range count).filter (B ·)).map f)
  simp only [List.forall_mem_singleton, List.forall_mem_map, List.mem_filter, List.mem_range,
    decide_eq_true_eq, and_imp] at this
  exact this pos

/-- If some units are all 0 on `A`, and each point of `B` is positive on one of them, their sum
separates the images. -/
theorem separable_of_fence {units fence : List (Plane K)} (sub : fence ⊆ units)
    (quiet : ∀ i < count, A i → ∀ h ∈ fence, h.level n (z i) ≤ 0)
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
    have := quiet i hi a h member; have := relu_cases (h.level n (z i))
    clear quiet loud sum nonneg below; grind
  rw [← mul_total] at this; clear quiet loud sum nonneg below; grind

theorem length_flatMap {α} (m : Nat) (f : Nat → List α) :
    ((List.range m).flatMap f).length = ∑ k < m, (f k).length := by
  induction m <;> simp_all [List.range_succ, sum_succ]
theorem sum_const (m a : Nat) : (sum m fun _ => a) = m * a := by
  induction m <;> simp_all [sum_succ, Nat.succ_mul]

theorem rlt_eq_zero {units : List (Plane K)} {x} (quiet : ∀ h ∈ units, h.level n x ≤ 0) (j) :
    rlt n units x j = 0 := by
  simp only [rlt, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases found : units[j]? with
  | none => rfl
  | some h =>
    exact (relu_cases _).elim (fun e => e.2.trans
      (Std.le_antisymm (quiet h (List.mem_of_getElem? found)) e.1)) (·.2)

/-- Equations 5 and 6. Classifier `h j` is at most 0 on the set `A`, and positive on part j of the
set `B`. Their layer maps `A` to 0, and makes the two sets linearly separable. -/
theorem theorem_2 (L : Nat) (part : Nat → Nat) (h : Nat → Plane K)
    (quiet : ∀ i < count, A i → ∀ j < L, (h j).level n (z i) ≤ 0)
    (loud : ∀ i < count, B i → part i < L ∧ 0 < (h (part i)).level n (z i)) :
    let image i := rlt n ((List.range L).map h) (z i)
    (∀ i < count, A i → ∀ j, image i j = 0) ∧ Separable L count image A B := by
  have quiet (i) (hi : i < count) (own : A i) : ∀ u ∈ (List.range L).map h, u.level n (z i) ≤ 0 :=
    List.forall_mem_map.2 fun j hj => quiet i hi own j (List.mem_range.1 hj)
  exact ⟨fun i hi own => rlt_eq_zero (quiet i hi own), by
    simpa using separable_of_fence (fun _ => id) quiet fun i hi own =>
      ⟨_, List.mem_map_of_mem (List.mem_range.2 (loud i hi own).1), (loud i hi own).2⟩⟩

/-- Equations 8 to 10. Classifier `h a b` is at most 0 on part a of `A`, and positive on part b of
`B`. After their layer, the hull of all of `B` is disjoint from that of each part of `A`. -/
theorem theorem_3 (L₁ L₂ : Nat) (part : Nat → Nat) (h : Nat → Nat → Plane K)
    (quiet : ∀ i < count, A i → ∀ b < L₂, (h (part i) b).level n (z i) ≤ 0)
    (loud : ∀ i < count, B i → part i < L₂ ∧ ∀ a < L₁, 0 < (h a (part i)).level n (z i)) :
    let image i := rlt n ((List.range L₁).flatMap fun a => (List.range L₂).map (h a)) (z i)
    ∀ a < L₁, Apart (L₁ * L₂) count image (fun i => A i ∧ part i = a) B := fun a ha => by
  have := separable_of_fence (A := fun i => A i ∧ part i = a) (B := B)
    (units := (List.range L₁).flatMap fun a => (List.range L₂).map (h a))
    (fun _ member => List.mem_flatMap.2 ⟨a, List.mem_range.2 ha, member⟩)
    (fun i hi own => List.forall_mem_map.2 fun b hb =>
      own.2 ▸ quiet i hi own.1 b (List.mem_range.1 hb))
    fun i hi own =>
      ⟨_, List.mem_map_of_mem (List.mem_range.2 (loud i hi own).1), (loud i hi own).2 a ha⟩
  simpa only [length_flatMap, List.length_map, List.length_range, sum_const] using this.apart
end Classifiers

variable {X : Sets K}

namespace Decomposition
variable (D : Decomposition X)
/-- The parts of the classes other than k. -/
def others (k : Nat) : Nat := ∑ l < X.classes, if l = k then 0 else D.L l

/-- The units that are off on part a of class k: one for each part of another class. -/
noncomputable def fence (k a : Nat) : List (Plane K) := (List.range X.classes).flatMap fun l =>
  if l = k then [] else (List.range (D.L l)).map fun b => (D.exists_separator k a l b).choose
noncomputable def fences (k : Nat) : List (Plane K) := (List.range (D.L k)).flatMap (D.fence k)
theorem length_fences (k) : (D.fences k).length = D.L k * D.others k := by
  simp only [fences, fence, length_flatMap, apply_ite List.length, List.length_map,
    List.length_range, List.length_nil, sum_const, others]
theorem fence_quiet {i} (hi : i < X.count) :
    ∀ h ∈ D.fence (X.label i) (D.part i), h.level X.n (X.point i) ≤ 0 := by
  simp only [fence, List.mem_flatMap, List.mem_range, List.mem_ite_nil_left, List.mem_map]
  rintro _ ⟨l, hl, ne, b, _, rfl⟩
  exact Std.le_of_lt <|
    ((D.exists_separator ..).choose_spec (X.inside i hi) hl (Ne.symm ne) i hi).2 ⟨rfl, rfl⟩

theorem part_separable {first k a} (sub : D.fences k ⊆ first) (hk : k < X.classes)
    (ha : a < D.L k) : Separable first.length X.count (X.image first)
      (fun i => X.label i = k ∧ D.part i = a) (X.label · ≠ k) :=
  separable_of_fence (fence := D.fence k a) (fun _ h => sub (List.mem_flatMap.2 ⟨a, by simpa, h⟩))
    (fun i hi own => own.1 ▸ own.2 ▸ D.fence_quiet hi) fun i hi ne =>
      ⟨(D.exists_separator k a (X.label i) (D.part i)).choose,
        List.mem_flatMap.2 ⟨_, List.mem_range.2 (X.inside i hi), by
          rw [if_neg ne]; exact List.mem_map.2 ⟨_, List.mem_range.2 (D.inside i hi), rfl⟩⟩,
        ((D.exists_separator ..).choose_spec hk (X.inside i hi) (Ne.symm ne) i hi).1 ⟨rfl, rfl⟩⟩
theorem class_separable {first k} (sub : D.fences k ⊆ first) (hk : k < X.classes)
    (one : D.L k = 1) : X.Splits first.length (X.image first) k :=
  let ⟨h, sides⟩ := D.part_separable (a := 0) sub hk (by omega)
  ⟨h, fun i hi => ⟨fun own => (sides i hi).1 ⟨own, by
    have := D.inside i hi; rw [own] at this; omega⟩, (sides i hi).2⟩⟩

/-- One more unit for each part of class k makes that class separable, whatever else the second
layer has. -/
theorem second_layer {first} (k) : ∃ own : List (Plane K), own.length = D.L k ∧
    (D.fences k ⊆ first → k < X.classes → ∀ second, own ⊆ second →
    X.Splits second.length (fun i => rlt first.length second (X.image first i)) k) := by
  by_cases given : D.fences k ⊆ first ∧ k < X.classes
  · let plane (a : { a // a ∈ List.range (D.L k) }) :=
      D.part_separable given.1 given.2 (List.mem_range.1 a.2)
    refine ⟨(List.range (D.L k)).attach.map fun a => (plane a).choose, by simp,
      fun _ _ second sub =>
      (separable_of_fence sub (fun i hi ne => List.forall_mem_map.2 fun a _ =>
        Std.le_of_lt (((plane a).choose_spec i hi).2 ne)) fun i hi own => ?_).symm⟩
    have member := List.mem_range.2 (own ▸ D.inside i hi : D.part i < D.L k)
    exact ⟨_, List.mem_map_of_mem (List.mem_attach _ ⟨_, member⟩),
      ((plane ⟨_, member⟩).choose_spec i hi).1 ⟨own, rfl⟩⟩
  · exact ⟨.replicate (D.L k) ⟨fun _ => 0, 0⟩, by simp, fun sub hk => absurd ⟨sub, hk⟩ given⟩

theorem length_of_two (two : X.classes = 2) : (D.fences 0).length = D.L 0 * D.L 1 := by
  simp [length_fences, others, two, sum_succ]
noncomputable def allFences : List (Plane K) := (List.range X.classes).flatMap D.fences
theorem fences_subset {k} (hk : k < X.classes) : D.fences k ⊆ D.allFences :=
  fun _ h => List.mem_flatMap.2 ⟨k, by simpa, h⟩
end Decomposition

/-- If class 0 is one part, then L₁ units map it to 0 and make the two classes linearly
separable. -/
theorem theorem_2_units (D : Decomposition X) (two : X.classes = 2) (one : D.L 0 = 1) :
    ∃ first : List (Plane K), first.length = D.L 1 ∧
      (∀ i < X.count, X.label i = 0 → ∀ j, X.image first i j = 0) ∧
      X.Splits first.length (X.image first) 0 := by
  refine ⟨D.fences 0, by simp [D.length_of_two two, one], fun i hi own => rlt_eq_zero ?_,
    D.class_separable (fun _ => id) (by omega) one⟩
  have quiet := D.fence_quiet hi
  rw [own, show D.part i = 0 by have := D.inside i hi; rw [own] at this; omega] at quiet
  simpa only [Decomposition.fences, one, List.range_one, List.flatMap_singleton] using quiet

/-- One layer makes any convexly separable sets linearly separable. -/
theorem theorem_2_sets {k} (h : X.ConvexlySeparable k) :
    ∃ first : List (Plane K), X.Splits first.length (X.image first) k := by
  have single (j : Nat) : Separable X.n X.count X.point (fun i => i = j ∧ X.label i ≠ k)
      (X.label · = k) := Apart.separable fun x atPoint inClass => by
    obtain ⟨_, hj, rfl, other⟩ := exists_member atPoint
    refine h _ hj other (inClass.same fun l hl => ?_)
    exact (atPoint.between hl fun _ e => e.2.1 ▸ ⟨Std.le_refl _, Std.le_refl _⟩).elim
      Std.le_antisymm
  refine ⟨(List.range X.count).map fun j => (single j).choose, ?_⟩
  rw [List.length_map, List.length_range]
  exact (theorem_2 X.count id _
    (fun i hi own j _ => Std.le_of_lt (((single j).choose_spec i hi).2 own))
    fun i hi other => ⟨hi, ((single i).choose_spec i hi).1 ⟨rfl, other⟩⟩).2

/-- L₀L₁ units make the hull of all of class 1 disjoint from that of each part of class 0. -/
theorem theorem_3_units (D : Decomposition X) (two : X.classes = 2) :
    ∃ first : List (Plane K), first.length = D.L 0 * D.L 1 ∧ ∀ a < D.L 0,
      Apart first.length X.count (X.image first) (fun i => X.label i = 0 ∧ D.part i = a)
        (X.label · ≠ 0) :=
  ⟨D.fences 0, D.length_of_two two,
    fun _ ha => (D.part_separable (fun _ => id) (by omega) ha).apart⟩

/-- One layer makes any two disjoint sets convexly separable. -/
theorem theorem_3_sets (h : X.Disjoint) (two : X.classes = 2) :
    ∃ first : List (Plane K), ∀ j < X.count, X.label j = 0 →
      ¬ InHull first.length (X.image first) (fun i => i < X.count ∧ X.label i ≠ 0)
        (X.image first j) :=
  let D := h.decomposition
  let ⟨first, _, apart⟩ := theorem_3_units D two
  ⟨first, fun j hj own => apart _ (own ▸ D.inside j hj) _ (.point ⟨hj, own, rfl⟩)⟩

/-- Two layers of L₀L₁ and L₀ units make two classes linearly separable. -/
theorem theorem_4_units (D : Decomposition X) (two : X.classes = 2) :
    ∃ first second : List (Plane K), first.length = D.L 0 * D.L 1 ∧ second.length = D.L 0 ∧
    X.Splits second.length (fun i => rlt first.length second (X.image first i)) 0 :=
  let ⟨second, length, splits⟩ := D.second_layer (first := D.fences 0) 0
  ⟨D.fences 0, second, D.length_of_two two, length,
    splits (fun _ => id) (by omega) second fun _ => id⟩

/-- Two layers make any two disjoint sets linearly separable. -/
theorem theorem_4 (h : X.Disjoint) (two : X.classes = 2) : ∃ first second : List (Plane K),
    X.Splits second.length (fun i => rlt first.length second (X.image first i)) 0 :=
  let ⟨first, second, _, _, splits⟩ := theorem_4_units h.decomposition two
  ⟨first, second, splits⟩

/-- If m classes are separable in pairs, m(m − 1) units make each separable from the rest. -/
theorem theorem_5 (h : X.PairwiseSeparable) :
    ∃ first : List (Plane K), first.length = X.classes * (X.classes - 1) ∧
    ∀ k < X.classes, X.Splits first.length (X.image first) k := by
  obtain ⟨D, one⟩ : ∃ D : Decomposition X, ∀ k < X.classes, D.L k = 1 :=
    ⟨h.decomposition, fun _ _ => rfl⟩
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
theorem theorem_6_units (D : Decomposition X) : ∃ first second : List (Plane K),
    first.length = (∑ k < X.classes, D.L k * D.others k) ∧ second.length = sum X.classes D.L ∧
    ∀ k < X.classes,
        X.Splits second.length (fun i => rlt first.length second (X.image first i)) k :=
  let own k := D.second_layer (first := D.allFences) k
  ⟨D.allFences, (List.range X.classes).flatMap fun k => (own k).choose, by
    simp only [Decomposition.allFences, length_flatMap, D.length_fences],
    (length_flatMap ..).trans (sum_ext fun k _ => (own k).choose_spec.1),
    fun k hk => (own k).choose_spec.2 (D.fences_subset hk) hk _
      fun _ h => List.mem_flatMap.2 ⟨k, by simpa, h⟩⟩

/-- Two layers make each of any number of disjoint sets linearly separable from the rest. -/
theorem theorem_6 (h : X.Disjoint) : ∃ first second : List (Plane K), ∀ k < X.classes,
    X.Splits second.length (fun i => rlt first.length second (X.image first i)) k :=
  let ⟨first, second, _, _, splits⟩ := theorem_6_units h.decomposition
  ⟨first, second, splits⟩

end Hullproof.Paper
