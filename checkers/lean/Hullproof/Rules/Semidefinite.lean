import Hullproof.Algebra.Packing
import Hullproof.Algebra.Quadratic
import Hullproof.Reading.Values
/-! Witnesses that a matrix is positive semidefinite, and the bounds on norms that they give. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

/-- The rows with their zeros, for reading single entries. -/
def Matrix.cells (A : Matrix) (m n : Nat) : Array Vec := table m (A.dense n)
@[simp] theorem Matrix.val_cells (A : Matrix) {m n i j} (hi : i < m) (hj : j < n) :
    ((A.cells m n).nth i).val (K := K) j = A.row i j := by simp [cells, hi, hj]
/-- AᵀB, for two matrices of `m` rows and `n` columns. Rows of few terms are multiplied term by
term, and else whole columns at once. -/
def Matrix.inner (A B : Matrix) (m n : Nat) : Array Vec :=
  let columns := A.transpose m n
  let pairs := ∑ k < m, (A.rows.nth k).length * (B.rows.nth k).length
  if pairs ≤ n * (4 * n + (∑ k < m, (B.rows.nth k).length) / 32) then
    table n fun i => B.combine m n (columns.dense m i)
  else
    let products :=
      (B.transpose m n).timesAll n m n (table n fun i => Terms.dense (columns.rows.nth i) m)
    table n fun i => ⟨products.1.nth i, B.scale * A.scale⟩
theorem Matrix.val_inner (A B : Matrix) {m n i j} (hi : i < n) (hj : j < n) :
    ((A.inner B m n).nth i).val (K := K) j = ∑ k < m, A.row k i * B.row k j := by
  simp only [inner]; split
  · simp +contextual [hi, hj]
  · simp only [nth_table _ hi, Vec.val, Vec.nth, (timesAll ..).2 i hi j hj]
    refine ((B.transpose m n).ofRat_dot m ⟨_, A.scale⟩ j).trans (sum_ext fun k hk => ?_)
    rw [B.row_transpose hj hk, ← A.row_transpose hi hk, Lean.Grind.CommSemiring.mul_comm]
    exact congrArg (fun a : Int => ⟦A.scale * a⟧ * B.row k j) (Terms.nth_dense _ hk)
theorem Matrix.quad_inner (A B : Matrix) (m n) (x : Nat → K) :
    quad n (fun i => ((A.inner B m n).nth i).val) x = ∑ k < m, A.apply n x k * B.apply n x k :=
  quad_product fun _ hi _ hj => A.val_inner B hi hj
/-- Row `k` times `factors`ₖ. -/
def Matrix.scaled (A : Matrix) (m n : Nat) (factors : Array Rat) : Matrix :=
  .ofVecs m n (table m fun k => .mix n (factors.nth k) (A.dense n k) 0 default)
theorem Matrix.apply_scaled (A : Matrix) {m k} (n factors) (x : Nat → K) (hk : k < m) :
    (A.scaled m n factors).apply n x k = vector factors k * A.apply n x k := by
  simp only [apply, Hullproof.dot, mul_sum]; exact sum_ext fun j hj => by
    simp [scaled, hk, hj]; grind

/-- M is LᵀDL, plus a rest whose diagonal dominates. -/
def semidefiniteBy (n : Nat) (M : Nat → Nat → Rat) (m : Nat) (L : Matrix) (D : Array Rat) :
    Test (∀ (K : Type) [OrderedField K] (x : Nat → K), 0 ≤ quad n (fun i j => ⟦M i j⟧) x) := do
  let ⟨nonneg⟩ ← need (∀ k < m, 0 ≤ D.nth k) "the diagonal has a negative entry"
  let square := L.inner (L.scaled m n D) m n
  let rest := table n fun i => table n fun j => M i j - (square.nth i).nth j
  let ⟨dominant⟩ ← each n fun i _ => need
    ((∑ j < n, (((rest.nth i).nth j).abs + ((rest.nth j).nth i).abs)) ≤ 2 * 2 * (rest.nth i).nth i)
    s!"the witness leaves row {i} without a dominant diagonal"
  proved fun K _ x => by
    have := quad_nonneg (n := n) (x := x) (M := fun i j => ⟦(rest.nth i).nth j⟧)
        (fun i _ j _ => Near.abs _) fun i hi => by
      have := cast_le K (dominant i hi)
      simp only [ofRat_sum, ofRat_add, ofRat_mul, ofRat_two] at this; grind
    have := sum_nonneg (n := m) (f := fun k => L.apply n x k * (L.scaled m n D).apply n x k)
        fun k hk => by
      have := mul_nonneg (cast_nonneg K (nonneg k hk)) (sq_nonneg (L.apply n x k))
      rw [L.apply_scaled _ _ _ hk, vector]; grind
    rw [quad_mix 1 1 (A := fun i j => ⟦(rest.nth i).nth j⟧) (B := fun i => (square.nth i).val)
      fun i hi j hj => by
        simp only [rest, nth_table _ hi, nth_table _ hj, ofRat_sub, Vec.ofRat_nth]; grind,
      Matrix.quad_inner]
    grind

def semidefinite (n : Nat) (M : Nat → Nat → Rat) (witness : Json) :
    Test (∀ (K : Type) [OrderedField K] (x : Nat → K), 0 ≤ quad n (fun i j => ⟦M i j⟧) x) := do
  witness.allow "columns factor diagonal"
  let m ← witness.field "columns" (between 0 widest)
  semidefiniteBy n M m ((← witness.field "factor" (rows m n)).transpose n m)
    ((← witness.optional "diagonal" (row m)).getD (.replicate m 1))

/-- sign · (AᵀA − level · I) is semidefinite. -/
def gramBeyond (A : Matrix) (m n : Nat) (sign level : Rat) (witness : Json) :
    Test (∀ (K : Type) [OrderedField K] (x : Nat → K),
    0 ≤ ⟦sign⟧ * ((∑ k < m, A.apply n x k ^ 2) - ⟦level⟧ * dot n x x)) := do
  let Q := A.inner A m n
  let ⟨h⟩ ←
    semidefinite n (fun i j => sign * ((Q.nth i).nth j - if i = j then level else 0)) witness
  proved fun K _ x => by
    have := h K x
    rw [quad_mix ⟦sign⟧ (-⟦sign⟧) (A := fun i => (Q.nth i).val)
      (B := fun i j => if i = j then ⟦level⟧ else 0)
      (by intros; simp; grind), quad_scalar, Matrix.quad_inner,
        sum_ext (g := fun k => A.apply n x k ^ 2) (by grind)] at this
    grind

/-- ‖A‖² ≤ bound, by a witness for AᵀA or, `onRows`, for AAᵀ. -/
def normBelow (A : Matrix) (m n : Nat) (bound : Rat) (onRows : Bool) (witness : Json) :
    Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n A.row ⟦bound⟧) := do
  let ⟨pos⟩ ← need (0 ≤ bound) "the upper bound is negative"
  if onRows then
    let ⟨h⟩ ← gramBeyond (A.transpose m n) n m (-1) bound witness
    proved fun K _ => .transpose (cast_nonneg K pos) fun x => by
      have := h K x
      rw [sum_ext (g := fun j => dot m (fun i => A.row i j) x ^ 2) fun j hj => by
        rw [Matrix.apply, dot_congr (fun i hi => A.row_transpose hj hi) .rfl]] at this
      simp only [ofRat_neg, ofRat_one] at this; grind
  else
    let ⟨h⟩ ← gramBeyond A m n (-1) bound witness
    proved fun K _ x => by
      have := h K x; simp only [ofRat_neg, ofRat_one, Matrix.apply] at this; grind

end Hullproof
