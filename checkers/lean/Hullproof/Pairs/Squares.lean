import Hullproof.Pairs.Model
import Hullproof.Rules.Semidefinite
/-! Bounds on Euclidean distances: the multipliers make a sum of squares positive. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- Cholesky's method on the matrix with a slightly lower diagonal, in multiples of a `unit`.
Nothing is proved of it. Row k of the result is column k of the factor. -/
def proposeFactor (n : Nat) (M : Nat → Nat → Rat) (unit : Rat) : Matrix := Id.run do
  let mut rows : Array (Array Int) := #[]
  for i in [:n] do
    let mut row : Array Int := #[]
    for j in [:i] do
      let pivot := (rows.nth j).nth j
      row := row.push (((M i j / unit).floor - products j row.nth (rows.nth j).nth) / pivot)
    let left := (M i i / unit).floor - n * 2 ^ 130 - products i row.nth row.nth
    rows := rows.push (row.push left.toNat.sqrt)
  return Matrix.transpose ⟨rows.map fun row => Terms.gather row.nth row.size [], 1⟩ n n

/-- A weighted sum of squares of linear forms is never negative. Only a variable that is `unused`
may have no weight on the diagonal. -/
def positiveSquares (n : Nat) (forms : List (Rat × Vec)) (unused : Nat → Bool) :
    Test (∀ (K : Type) [OrderedField K] (ξ : Nat → K),
      0 ≤ total forms fun form => ⟦form.1⟧ * dot n form.2.val ξ ^ 2) := do
  let all := forms.toArray
  let A := Matrix.ofVecs all.size n (table all.size fun k => (all.nth k).2)
  let weights := table all.size fun k => (all.nth k).1
  let Q := A.inner (A.scaled all.size n weights) all.size n
  let M i := (Q.nth i).nth
  require (∀ i < n, unused i || 0 < M i i) "the multipliers do not make the form positive"
  let unit := powerAbove (largest n (fun i => M i i) + if n = 0 then 1 else 0) / 2 ^ 256
  let ⟨h⟩ ← semidefiniteBy n M n (proposeFactor n M unit) (.replicate n unit)
  proved fun K _ ξ => by
    refine Std.le_trans (h K ξ) (Std.le_of_eq ((A.quad_inner _ _ n ξ).trans ?_))
    rw [show forms = all.toList from rfl, total_array]; refine sum_ext fun k hk => ?_
    rw [A.apply_scaled _ _ _ hk, vector_table _ hk, Matrix.apply,
      dot_congr (fun j hj => Matrix.row_ofVecs _ hk hj) .rfl, nth_table _ hk]
    generalize dot n _ ξ = value; clear h; grind

/-- With `sign` 1 the node's squared change is at most `bound` times the input's, and with −1 at
least that. -/
def Changes.boundSquares (M : Changes) (n m : Nat) (sign bound : Rat) (multipliers : Array Rat)
    (unused : Nat → Bool) : Test (∀ (K : Type) [OrderedField K] (Δx Δz ξ : Nat → K),
      M.Fits n m Δx Δz ξ → ⟦sign⟧ * dot m Δz Δz ≤ ⟦sign⟧ * (⟦bound⟧ * dot n Δx Δx)) := do
  let ⟨pos⟩ ← need (0 < bound) "the bound is 0"
  let weight q := bound * multipliers.nth q ^ 2
  let ⟨h⟩ ← positiveSquares M.size
    ((List.range n).map (fun j => (sign * bound, M.inputs.nth j)) ++
      (List.range m).map (fun i => (-sign, M.changes.nth i)) ++
      (List.range M.limits.size).flatMap fun q =>
        [(weight q, .unit M.size (M.base + q)), (-weight q, M.limits.nth q)]) unused
  proved fun K _ Δx Δz ξ fits => by
    have all := h K ξ
    simp only [total_append, total_map, total_flatMap, total_range, total_cons, total_nil,
      ← mul_sum] at all
    rw [sum_ext (n := n) (g := fun j => Δx j ^ 2) fun j hj => by rw [fits.inputs j hj],
      sum_ext (n := m) (g := fun i => Δz i ^ 2) fun i hi => by rw [fits.changes i hi],
      ← dot_self, ← dot_self] at all
    have limits := sum_le (n := M.limits.size) (g := fun _ => (0 : K))
      (f := fun q => ⟦weight q⟧ * dot M.size (Vec.unit M.size (M.base + q)).val ξ ^ 2 +
        (⟦-weight q⟧ * dot M.size (M.limits.nth q).val ξ ^ 2 + 0)) fun q hq => by
      have := mul_le_mul (cast_nonneg K (mul_nonneg (Rat.le_of_lt pos)
        (sq_nonneg (multipliers.nth q)))) (sq_le_sq (mag_nonneg _) (fits.limits q hq))
      rw [mag_sq, mag_sq] at this
      rw [Vec.dot_unit (by simp only [Changes.size]; omega), ofRat_neg]
      clear h all; simp only [weight]; grind
    rw [sum_const_zero] at limits; rw [ofRat_mul, ofRat_neg] at all
    clear h; clear_value weight; grind

end Hullproof
