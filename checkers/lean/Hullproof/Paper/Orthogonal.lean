import Hullproof.Paper.Distances
import Hullproof.Paper.Separability
/-! Lemma 12 and Theorem 11 of An, Boussaid and Bennamoun, in any linearly ordered field.

The paper scales the units by a diagonal Σ, and takes a square root U of I − WΣ²Wᵀ. Here Σ and U are
chosen together, one unit at a time, so that no root is needed. U is still square. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K] {n m : Nat}

/-- Each vector is a combination of the `n` vectors `U l`. -/
def Spanning (n : Nat) (U : Nat → Nat → K) : Prop :=
  ∀ y : Nat → K, ∃ u : Nat → K, ∀ j < n, (∑ l < n, u l * U l j) = y j

/-- A point of the ellipse s² + N t² = 2t, with s > 0 and N t ≠ 1. -/
theorem exists_on_ellipse {N : K} (pos : 0 ≤ N) :
    ∃ s t : K, 0 < s ∧ s * s + t * t * N = 2 * t ∧ 1 - t * N ≠ 0 := by
  by_cases one : N = 1
  · obtain ⟨t, h⟩ : ∃ t : K, t * 5 = 2 := ⟨_, Lean.Grind.Field.div_mul_cancel (by grind)⟩
    exact ⟨2 * t, t, by grind, by grind, by grind⟩
  · have above : 0 < 1 + N := by grind
    obtain ⟨t, h⟩ : ∃ t : K, t * (1 + N) = 2 := ⟨_, Lean.Grind.Field.div_mul_cancel (by grind)⟩
    exact ⟨t, t, (Lean.Grind.Field.IsOrdered.mul_lt_mul_iff_of_pos_left above).1 (by grind),
      by grind, by grind⟩

/-- A multiple of any unit `w` can be split off from a basis, so that the sum of the outer products
stays the same. If w = Σ vₗ Uₗ, the new basis is Uₗ − t vₗ w. -/
theorem Spanning.split {U : Nat → Nat → K} (h : Spanning n U) (w : Nat → K) :
    ∃ (s : K) (V : Nat → Nat → K), 0 < s ∧ Spanning n V ∧
      ∀ i < n, ∀ j < n, s * w i * (s * w j) + Q n V i j = Q n U i j := by
  obtain ⟨v, gives⟩ := h w
  obtain ⟨s, t, pos, ellipse, regular⟩ := exists_on_ellipse (dot_self_nonneg (n := n) (x := v))
  refine ⟨s, fun l j => U l j - t * v l * w j, pos, fun y => ?_, fun i hi j hj => ?_⟩
  · obtain ⟨u, found⟩ := h y
    obtain ⟨c, solves⟩ : ∃ c, c * (1 - t * dot n v v) = t * dot n u v :=
      ⟨_, Lean.Grind.Field.div_mul_cancel regular⟩
    refine ⟨fun l => u l + c * v l, fun j hj => ?_⟩
    rw [sum_ext (g := fun l => u l * U l j + c * (v l * U l j) - t * w j * (u l * v l) -
      t * w j * c * (v l * v l)) fun l _ => by clear gives found ellipse regular solves; grind]
    simp only [sum_sub, sum_add, ← mul_sum, found j hj, gives j hj]
    unfold dot at solves; clear gives found ellipse regular; grind
  · rw [Q, sum_ext (g := fun l => U l i * U l j - t * w j * (v l * U l i) -
      t * w i * (v l * U l j) + t * t * w i * w j * (v l * v l))
      fun l _ => by clear gives ellipse regular; grind]
    simp only [sum_sub, sum_add, ← mul_sum, gives i hi, gives j hj, Q]
    unfold dot at ellipse; clear gives regular; grind

/-- Any `d` units can be scaled so that `n` more complete them: WΣ²Wᵀ + UUᵀ = I. -/
theorem exists_completion (n d : Nat) (W : Nat → Nat → K) :
    ∃ (σ : Nat → K) (U : Nat → Nat → K), (∀ k < d, 0 < σ k) ∧ Spanning n U ∧ ∀ i < n, ∀ j < n,
      Q d (fun k j => σ k * W k j) i j + Q n U i j = if i = j then 1 else 0 := by
  induction d with
  | zero =>
    refine ⟨fun _ => 1, fun l j => if j = l then 1 else 0, nofun,
      fun y => ⟨y, fun j hj => dot_comm.trans (dot_unit hj)⟩, fun i hi j _ => ?_⟩
    rw [Q, Q, ← dot, ← dot, dot_unit hi, dot, sum_zero]; grind
  | succ d ih =>
    obtain ⟨σ, U, positive, spanning, identity⟩ := ih
    obtain ⟨s, V, pos, spanning, same⟩ := spanning.split (W d)
    refine ⟨fun k => if k < d then σ k else s, V, fun k _ => ?_, spanning, fun i hi j hj => ?_⟩
    · dsimp only; split
      · exact positive k ‹_›
      · exact pos
    · rw [← identity i hi j hj, ← same i hi j hj, ← Lean.Grind.Semiring.add_assoc]
      simp +contextual [Q, sum_succ]

theorem Orthogonal.of_identity {d} {W : Nat → Nat → K}
    (h : ∀ i < n, ∀ j < n, Q d W i j = if i = j then 1 else 0) : Orthogonal n d W :=
  fun i hi j hj => by
    rw [← h i hi j hj, ← dot_unit (x := (Q d W · j)) hi]
    exact sum_ext fun l hl => by simp only [h l hl i hi, eq_comm (a := l)]

/-- A bidirectional layer of `d` units. -/
structure Bidirectional (K : Type) where (d : Nat) (W : Nat → Nat → K) (b : Nat → K)
noncomputable def Bidirectional.apply (l : Bidirectional K) (n : Nat) : (Nat → K) → Nat → K :=
  bidirectional n l.d l.W l.b
def Bidirectional.IsOrthogonal (l : Bidirectional K) (n : Nat) : Prop := Orthogonal n l.d l.W

/-- Each affine function of the points `x` is one of the points `z`. -/
def Recovers (m : Nat) (z : Nat → Nat → K) (n : Nat) (x : Nat → Nat → K) : Prop :=
  ∀ h : Plane K, ∃ h' : Plane K, ∀ i, h'.level m (z i) = h.level n (x i)
theorem Recovers.rfl {x : Nat → Nat → K} : Recovers n x n x := fun h => ⟨h, fun _ => Eq.refl _⟩
theorem Recovers.separable {z x : Nat → Nat → K} (h : Recovers m z n x) {count A B} :
    Separable n count x A B → Separable m count z A B := fun ⟨plane, sides⟩ =>
  let ⟨own, same⟩ := h plane
  ⟨own, fun i hi => same i ▸ sides i hi⟩

/-- An orthogonal layer on the points `z` has a multiple of each given unit on the points `x`. -/
theorem Recovers.layer {z x : Nat → Nat → K} (h : Recovers m z n x) (units : List (Plane K)) :
    ∃ l : Bidirectional K, l.d = units.length + m ∧ l.IsOrthogonal m ∧
      Recovers (2 * l.d) (fun i => l.apply m (z i)) units.length fun i => rlt n units (x i) := by
  obtain ⟨own, same⟩ := Classical.axiomOfChoice fun k : Nat => h (units.getD k ⟨fun _ => 0, 0⟩)
  obtain ⟨σ, U, pos, _, identity⟩ := exists_completion m units.length fun k => (own k).weights
  let l : Bidirectional K := ⟨units.length + m,
    fun k j => if k < units.length then σ k * (own k).weights j else U (k - units.length) j,
    fun k => if k < units.length then σ k * (own k).bias else 0⟩
  have past (k) : ¬ units.length + k < units.length := by omega
  have scaled (i) {k} (hk : k < units.length) : l.apply m (z i) k = σ k * rlt n units (x i) k := by
    have level : dot m (l.W k) (z i) + l.b k = σ k * units[k].level n (x i) := by
      rw [show units[k] = units.getD k ⟨fun _ => 0, 0⟩ by simp [hk], ← same]
      simp only [l, hk, if_true, Plane.level, dot, Lean.Grind.Semiring.mul_assoc, ← mul_sum,
        Lean.Grind.Semiring.left_distrib]
    rw [Bidirectional.apply, bidirectional, bothSigns, if_pos (Nat.lt_add_right m hk), level,
      show rlt n units (x i) k = relu (units[k].level n (x i)) by simp [rlt, hk]]
    have := Lean.Grind.Field.IsOrdered.mul_le_mul_iff_of_pos_left (a := 0)
      (b := units[k].level n (x i)) (pos k hk)
    rw [Lean.Grind.Semiring.mul_zero] at this
    by_cases on : 0 ≤ units[k].level n (x i) <;>
      simp only [relu, this, on, if_true, if_false, Lean.Grind.Semiring.mul_zero]
  refine ⟨l, Eq.refl _, .of_identity fun i hi j hj => ?_, fun out =>
    ⟨⟨fun k => if k < units.length then out.weights k / σ k else 0, out.bias⟩, fun i => ?_⟩⟩
  · rw [← identity i hi j hj]; simp +contextual [Q, l, sum_append, past]
  · refine congrArg (· + out.bias) ((sum_window 0 units.length (by simp only [l]; omega)
      fun k _ beyond => ?_).trans (sum_ext fun k hk => ?_))
    · simp only [if_neg (show ¬ k < units.length by omega), Lean.Grind.Semiring.zero_mul]
    · simp only [Nat.zero_add, hk, if_true, scaled i hk, ← Lean.Grind.Semiring.mul_assoc,
        Lean.Grind.Field.div_mul_cancel (Std.ne_of_lt (pos k hk)).symm]

/-- An orthogonal bidirectional layer with `n` more units separates all that a given one does. -/
theorem lemma_12_layer (n : Nat) (x : Nat → Nat → K) (units : List (Plane K)) :
    ∃ l : Bidirectional K, l.d = units.length + n ∧ l.IsOrthogonal n ∧ ∀ count A B,
      Separable units.length count (fun i => rlt n units (x i)) A B →
      Separable (2 * l.d) count (fun i => l.apply n (x i)) A B :=
  (Recovers.rfl.layer units).imp fun _ h => ⟨h.1, h.2.1, fun _ _ _ => h.2.2.separable⟩

/-- The width and the images after a cascade of layers. -/
noncomputable def afterRlts (n : Nat) (x : Nat → Nat → K) :
    List (List (Plane K)) → Nat × (Nat → Nat → K)
  | [] => (n, x)
  | units :: rest => afterRlts units.length (fun i => rlt n units (x i)) rest
noncomputable def afterBidirectional (n : Nat) (x : Nat → Nat → K) :
    List (Bidirectional K) → Nat × (Nat → Nat → K)
  | [] => (n, x)
  | l :: rest => afterBidirectional (2 * l.d) (fun i => l.apply n (x i)) rest
def AllOrthogonal (n : Nat) : List (Bidirectional K) → Prop
  | [] => True
  | l :: rest => l.IsOrthogonal n ∧ AllOrthogonal (2 * l.d) rest

/-- A cascade of orthogonal bidirectional layers separates all that a given cascade of the same
depth does. -/
theorem lemma_12_cascade (n : Nat) (x : Nat → Nat → K) (given : List (List (Plane K))) :
    ∃ layers : List (Bidirectional K), layers.length = given.length ∧ AllOrthogonal n layers ∧
      ∀ count A B, Separable (afterRlts n x given).1 count (afterRlts n x given).2 A B →
        Separable (afterBidirectional n x layers).1 count
          (afterBidirectional n x layers).2 A B := by
  suffices all : ∀ m z, Recovers m z n x → ∃ layers : List (Bidirectional K),
      layers.length = given.length ∧ AllOrthogonal m layers ∧
      Recovers (afterBidirectional m z layers).1 (afterBidirectional m z layers).2
        (afterRlts n x given).1 (afterRlts n x given).2 from
    (all n x .rfl).imp fun _ h => ⟨h.1, h.2.1, fun _ _ _ => h.2.2.separable⟩
  induction given generalizing n x with
  | nil => exact fun _ _ h => ⟨[], rfl, trivial, h⟩
  | cons units rest ih =>
    intro m z h
    obtain ⟨l, _, orthogonal, next⟩ := h.layer units
    obtain ⟨layers, length, others, last⟩ := ih _ _ _ _ next
    exact ⟨l :: layers, congrArg (· + 1) length, ⟨orthogonal, others⟩, last⟩

variable {X : Sets K}

/-- One orthogonal bidirectional layer makes convexly separable sets linearly separable. -/
theorem theorem_11_convex {k} (h : X.ConvexlySeparable k) : ∃ l : Bidirectional K,
    l.IsOrthogonal X.n ∧ X.Splits (2 * l.d) (fun i => l.apply X.n (X.point i)) k :=
  let ⟨first, splits⟩ := theorem_2_sets h
  (lemma_12_layer X.n X.point first).imp fun _ h => ⟨h.2.1, h.2.2 _ _ _ splits⟩

/-- One makes each of some sets that are separable in pairs separable from the rest. -/
theorem theorem_11_pairwise (h : X.PairwiseSeparable) : ∃ l : Bidirectional K,
    l.IsOrthogonal X.n ∧ ∀ k < X.classes, X.Splits (2 * l.d) (fun i => l.apply X.n (X.point i)) k :=
  let ⟨first, _, splits⟩ := theorem_5 h
  (lemma_12_layer X.n X.point first).imp fun _ h => ⟨h.2.1, fun k hk => h.2.2 _ _ _ (splits k hk)⟩

/-- Two make each of any disjoint sets separable from the rest. -/
theorem theorem_11_disjoint (h : X.Disjoint) : ∃ first second : Bidirectional K,
    first.IsOrthogonal X.n ∧ second.IsOrthogonal (2 * first.d) ∧ ∀ k < X.classes,
      X.Splits (2 * second.d)
        (fun i => second.apply (2 * first.d) (first.apply X.n (X.point i))) k :=
  let ⟨one, other, splits⟩ := theorem_6 h
  match lemma_12_cascade X.n X.point [one, other] with
  | ⟨[first, second], _, orthogonal, keeps⟩ =>
    ⟨first, second, orthogonal.1, orthogonal.2.1, fun k hk => keeps _ _ _ (splits k hk)⟩

end Hullproof.Paper
