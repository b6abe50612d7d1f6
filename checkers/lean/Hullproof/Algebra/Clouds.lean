import Hullproof.Algebra.Packing
/-! The distances between the rows of a matrix: exactly, and within bounds from their leading
bits. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- A matrix's rows as integers, made ready for their distances. -/
structure Cloud (count n : Nat) (A : Matrix) where
  (dense : Array (Thunk (Array Int))) (squares : Array (Thunk Int))
  /-- The products among some `chosen` rows, which were taken all at once, and where each row may be
  found among those. -/
  (chosen place : Array Nat) (products : Array (Array Int))
  products_eq : ∀ a < chosen.size, ∀ b < chosen.size,
    (products.nth a).nth b =
      Terms.dot n (dense.nth (chosen.nth a)).get (A.rows.nth (chosen.nth b)) 0 0
  dense_eq : ∀ i < count, ∀ j < n, (dense.nth i).get.nth j = Terms.at (A.rows.nth i) j
  squares_eq : ∀ i < count,
    (squares.nth i).get = Terms.dot n (dense.nth i).get (A.rows.nth i) 0 0
def Cloud.of (count n : Nat) (A : Matrix) (needed : List Nat) : Cloud count n A :=
  let dense := table count fun i => Thunk.mk fun _ => Terms.dense (A.rows.nth i) n
  let chosen := if needed.length ≤ 2000 then needed.toArray else #[]
  let ⟨products, h⟩ := (A.select chosen).timesAll chosen.size n chosen.size (table chosen.size
    fun a => (dense.nth (chosen.nth a)).get)
  ⟨dense, table count fun i => .mk fun _ => Terms.dot n (dense.nth i).get (A.rows.nth i) 0 0,
    chosen,
    chosen.size.fold (fun a _ place => place.set! (chosen.nth a) a) (.replicate count 0), products,
    fun a ha b hb => by simp only [h a ha b hb, Matrix.select, nth_table _ ha, nth_table _ hb],
    fun i hi j hj => by rw [nth_table _ hi]; exact Terms.nth_dense _ hj,
    fun _ hi => by rw [nth_table _ hi]; rfl⟩

variable {count n : Nat} {A : Matrix}
def Cloud.product (cloud : Cloud count n A) (i j : Nat) : Int :=
  let a := cloud.place.nth i; let b := cloud.place.nth j
  if a < cloud.chosen.size ∧ b < cloud.chosen.size ∧ cloud.chosen.nth a = i ∧
    cloud.chosen.nth b = j then (cloud.products.nth a).nth b
  else Terms.dot n (cloud.dense.nth i).get (A.rows.nth j) 0 0
theorem Cloud.product_eq (cloud : Cloud count n A) (i j) :
    cloud.product i j = Terms.dot n (cloud.dense.nth i).get (A.rows.nth j) 0 0 := by
  simp only [product]; split
  · rename_i h; rw [cloud.products_eq _ h.1 _ h.2.1, h.2.2.1, h.2.2.2]
  · rfl
/-- The squared distance, in units of the squared scale. -/
def Cloud.apart (cloud : Cloud count n A) (i j : Nat) : Int :=
  (cloud.squares.nth i).get + (cloud.squares.nth j).get - 2 * cloud.product i j
theorem Cloud.dist2_eq (cloud : Cloud count n A) {i j} (hi : i < count) (hj : j < count) :
    dist2 (K := K) n (A.row i) (A.row j) = ⟦A.scale ^ 2 * cloud.apart i j⟧ := by
  have dot (i) (hi : i < count) (j) :
      (Terms.dot n (cloud.dense.nth i).get (A.rows.nth j) 0 0 : Rat)
      = ∑ k < n, (Terms.at (A.rows.nth j) k : Rat) * Terms.at (A.rows.nth i) k := by
    rw [Terms.dot_spec _ _ _ _ _ (by decide)]; simp +contextual [cloud.dense_eq i hi, Rat.zero_add]
  simp only [apart, product_eq, cloud.squares_eq _ hi, cloud.squares_eq _ hj, Int.two_mul,
    Rat.intCast_sub, Rat.intCast_add, dot _ hi, dot _ hj,
    ← sum_add, ← sum_sub, mul_sum, ofRat_sum]
  exact sum_ext fun k _ => by
    simp only [Matrix.row, Matrix.entry_eq, ofRat_mul, ofRat_sub, ofRat_add, ofRat_sq]; grind

/-- If two pairs of vectors have nearly the same differences, they have nearly the same distance.
Any `k` ≥ 0 gives bounds. -/
theorem dist2_near {x y x' y' : Nat → K} {e k : K} (pos : 0 ≤ k)
    (h : ∀ j < n, Near (x j - y j) (x' j - y' j) e) :
    let slack := k * (k + 1) * e ^ 2 * ⟦(n : Int)⟧
    (k - 1) * dist2 n x' y' - slack ≤ k * dist2 n x y ∧
    k * dist2 n x y ≤ (k + 1) * dist2 n x' y' + slack := by
  induction n with
  | zero => simp [dist2]; grind
  | succ n ih =>
    have ih := ih fun j hj => h j (by omega); have h := h n (by omega)
    simp only [dist2, sum_succ, Int.natCast_add, Rat.intCast_add, ofRat_add, Int.natCast_one,
      Rat.intCast_one, ofRat_one] at ih ⊢
    generalize x' n - y' n = u at *
    obtain ⟨d, same⟩ : ∃ d, x n - y n = u + d := ⟨x n - y n - u, by grind⟩
    rw [same] at h ⊢; rename_i all; clear all same
    have small := mul_nonneg (a := e - d) (b := e + d) (by have := h.1; grind)
      (by have := h.2; grind)
    have := mul_nonneg (sq_nonneg k) small; have := mul_nonneg pos small
    have := mul_nonneg pos (sq_nonneg d)
    have := sq_nonneg (u + k * d); have := sq_nonneg (u - k * d)
    clear h small; constructor <;> grind

/-- The rows `members` without the last `shift` bits of their integers. -/
def Matrix.leading (A : Matrix) (count n : Nat) (members : List Nat) (shift : Nat) : Matrix :=
  ⟨table count fun i => if i ∉ members then [] else
      let dense := Terms.dense (A.rows.nth i) n
      Terms.gather (fun k => if dense.nth k = 0 then 0 else dense.nth k >>> shift) n [],
    A.scale * ((2 ^ shift : Nat) : Int)⟩
theorem Matrix.near_leading (A : Matrix) {members : List Nat} (shift) {i j k}
    (hi : i < count ∧ i ∈ members) (hj : j < count ∧ j ∈ members) (hk : k < n) :
    let B := A.leading count n members shift
    Near (K := K) (A.row i k - A.row j k) (B.row i k - B.row j k) ⟦B.scale.abs⟧ := by
  have cut {i} (hi : i < count ∧ i ∈ members) : (A.leading count n members shift).entry i k =
      A.scale * ((2 ^ shift : Nat) * (Terms.at (A.rows.nth i) k / (2 ^ shift : Nat)) : Int) := by
    simp only [entry_eq, leading, nth_table _ hi.1, hi.2, not_true, if_false, Terms.at_gather, hk,
      if_true, Terms.nth_dense _ hk, Terms.at_nil, Int.add_zero, Rat.mul_assoc, ← Rat.intCast_mul]
    split <;> simp only [*, Int.zero_ediv, Int.shiftRight_eq_div_pow]
  have pos : (0 : Int) < (2 ^ shift : Nat) := Int.natCast_pos.2 (Nat.two_pow_pos _)
  simp only [row, ← ofRat_sub, cut hi, cut hj]; refine Near.of_abs ?_
  simp only [entry_eq, leading]; clear cut
  generalize ((2 ^ shift : Nat) : Int) = power, Terms.at (A.rows.nth i) k = a,
    Terms.at (A.rows.nth j) k = b at pos ⊢
  have floor (a : Int) := And.intro (Int.mul_ediv_self_le (x := a) (Int.ne_of_gt pos))
    (Int.lt_mul_ediv_self_add (x := a) pos)
  rw [show ∀ s a b c d : Rat, s * a - s * b - (s * c - s * d) = s * (a - b - (c - d)) by grind]
  simp only [← Rat.intCast_sub, abs_mul, abs_intCast]
  exact mul_le_mul Rat.abs_nonneg (Rat.intCast_le_intCast.2 <| by
    have := floor a; have := floor b; omega)

/-- Bounds on the squared distances among some rows, in multiples of `unit`. -/
structure Coarse (count n : Nat) (A : Matrix) (members : List Nat) where
  (unit : Rat) (bounds : Nat → Nat → Int × Int)
  holds : ∀ (K : Type) [OrderedField K] {i j}, i < count ∧ i ∈ members → j < count ∧ j ∈ members →
    ⟦unit * (bounds i j).1⟧ ≤ dist2 (K := K) n (A.row i) (A.row j) ∧
    dist2 (K := K) n (A.row i) (A.row j) ≤ ⟦unit * (bounds i j).2⟧

/-- From 48 leading bits, if the entries are so long that this saves time. Unless two rows are very
near, their bounds agree to some ten digits. -/
def Coarse.of (count n : Nat) (A : Matrix) (members : List Nat) :
    Option (Coarse count n A members) :=
  let (low, high) : Int × Int := members.foldl (init := (0, 0)) fun ends i =>
    (A.rows.nth i).foldl (fun (low, high) (_, w) => (min low w, max high w)) ends
  let shift := (max high (-low)).toNat.log2 - 47
  if shift < 48 then none else
  let B := A.leading count n members shift
  let cloud := Cloud.of count n B members
  let ⟨k, pos⟩ : { k : Int // 0 < k } := ⟨2 ^ 36, by decide⟩
  let less := k - 1; let more := k + 1; let slack := k * (k + 1) * n
  some ⟨B.scale ^ 2 / k, fun i j => let d := cloud.apart i j; (less * d - slack, more * d + slack),
    fun K _ i j hi hj => by
    have above := cast_int_pos K pos
    have near :=
      dist2_near (Std.le_of_lt above) fun _ => A.near_leading (K := K) (n := n) shift hi hj
    have square : (⟦B.scale.abs⟧ : K) ^ 2 = ⟦B.scale⟧ ^ 2 := by
      have := abs_cases K B.scale; clear near; grind
    have cancel (z : Int) : ⟦k⟧ * (⟦B.scale ^ 2 / k * z⟧ : K) = ⟦B.scale⟧ ^ 2 * ⟦z⟧ := by
      rw [← ofRat_sq, ← ofRat_mul, ← ofRat_mul, ← Rat.mul_assoc, Rat.mul_comm k,
        Rat.div_mul_cancel (Rat.ne_of_gt (Rat.intCast_pos.2 pos))]
    rw [cloud.dist2_eq hi.1 hj.1, square] at near
    constructor <;> refine le_of_mul_le above ?_ <;> rw [cancel] <;>
      simp only [less, more, slack, Rat.intCast_sub, Rat.intCast_add, Rat.intCast_mul,
        Rat.intCast_one, ofRat_sub, ofRat_add, ofRat_mul, ofRat_sq, ofRat_one] at near ⊢ <;>
      clear cancel square <;> grind⟩

end Hullproof
