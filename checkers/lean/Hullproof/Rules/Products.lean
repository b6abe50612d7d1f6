import Hullproof.Algebra.Kernel
import Hullproof.Rules.Pieces
/-! `linear`: between two nodes, a graph is a product of linear maps. Gershgorin's theorem bounds
the eigenvalues of its Gram matrix, one row at a time. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {g : Graph}

/-- An affine node with one operand. -/
def Graph.Applies (g : Graph) (v : Nat) (a : Operand) (bias : Array Rat) : Prop :=
  ∀ (K : Type) [OrderedField K] (x : Nat → K), ∀ i < g.width v,
    g.value x v i = vector bias i + a.weights.apply (g.width a.source) (g.value x a.source) i

def Graph.onlyOperand (ordered : g.Ordered) (v : Nat) :
    Check { found : Operand × Array Rat // g.Applies v found.1 found.2 } :=
  match kind : (g.nth v).operation with
  | .affine node => do
    let ⟨⟨inside, one⟩⟩ ←
      need (g.Inner v ∧ node.operands.size = 1) s!"node {v} does not have one operand"
    return ⟨(node.operands.nth 0, node.bias), fun K _ x i hi => by
      simp only [(ordered.laws inside).isLocal.value inside.2 x i hi, Graph.exact, kind,
        Affine.value, one, sum_succ, sum_zero, ofRat_nth]; grind⟩
  | _ => throw s!"node {v} is not affine"

/-- AB, where A has `m` rows and `k` columns. -/
def Matrix.times (A B : Matrix) (m k : Nat) : Matrix :=
  ⟨table m fun i => ((A.rows.nth i).filter (·.1 < k)).flatMap fun s =>
    (B.rows.nth s.1).map fun t => (t.1, s.2 * t.2), A.scale * B.scale⟩
theorem Matrix.apply_times (A B : Matrix) {m i} (k n) (x : Nat → K) (hi : i < m) :
    (A.times B m k).apply n x i = A.apply k (B.apply n x) i := by
  simp only [apply_terms, times, nth_table _ hi, List.filter_flatMap, total_flatMap,
    List.filter_map, total_map, mul_total]
  exact total_ext fun s _ => total_ext fun t _ => by
    simp only [Rat.intCast_mul, ofRat_mul]; grind

def Graph.mapBetween (ordered : g.Ordered) (u : Nat) : (fuel v : Nat) → Check { A : Matrix //
    ∀ (K : Type) [OrderedField K] (x y : Nat → K),
      Same (g.width v) (g.change x y v) (A.apply (g.width u) (g.change x y u)) }
  | 0, _ => throw "a node reads a later one"
  | fuel + 1, v => do
    let ⟨(a, _), applies⟩ ← Graph.onlyOperand ordered v
    have own (K : Type) [OrderedField K] (x y : Nat → K) :
        Same (g.width v) (g.change x y v)
          (a.weights.apply (g.width a.source) (g.change x y a.source)) := fun i hi => by
      unfold Graph.change; simp only [applies K _ i hi, Matrix.apply, dot_sub]; grind
    if same : a.source = u then return ⟨a.weights, same ▸ own⟩
    let ⟨B, before⟩ ← Graph.mapBetween ordered u fuel a.source
    return ⟨a.weights.times B (g.width v) (g.width a.source), fun K _ x y i hi => by
      rw [own K x y i hi, Matrix.apply_times _ _ _ _ _ hi, Matrix.apply_congr _ (before K x y)]⟩

/-- sign · (AᵀA − level · I) − LᵀL is diagonally dominant. -/
def gramDominates (A L : Matrix) (m n : Nat) (sign level : Rat) :
    Test (∀ (K : Type) [OrderedField K] (x : Nat → K),
      0 ≤ ⟦sign⟧ * ((∑ k < m, A.apply n x k ^ 2) - ⟦level⟧ * dot n x x)) := do
  let l := L.rows.size
  let columns := A.transpose m n; let others := L.transpose l n
  let row (i : Nat) : Vec := .mix n 1
    (.mix n sign (A.combine m n (columns.dense m i)) (-1) (L.combine l n (others.dense l i)))
    (-(sign * level)) ⟨table n fun j => if i = j then 1 else 0, 1⟩
  let ⟨dominant⟩ ← each n (P := fun i => (row i).abs.sum n ≤ 2 * (row i).nth i) fun i _ =>
    let own := row i
    need (own.abs.sum n ≤ 2 * own.nth i) s!"row {i} of the Gram matrix has no dominant diagonal"
  proved fun K _ x => by
    let P (i j : Nat) : K := ∑ k < m, A.row k i * A.row k j
    let Q (i j : Nat) : K := ∑ k < l, L.row k i * L.row k j
    have entry (i) (hi : i < n) (j) (hj : j < n) : (row i).val j =
        1 * (⟦sign⟧ * P i j + -1 * Q i j) + -⟦sign⟧ * if i = j then ⟦level⟧ else 0 := by
      have : Vec.val (K := K) ⟨table n fun j => if i = j then 1 else 0, 1⟩ j =
          if i = j then 1 else 0 := by
        simp only [Vec.val, Vec.nth, nth_table _ hj]; split <;> simp
      simp +contextual [row, P, Q, columns, others, hi, hj, this]; clear dominant; grind
    have mirror (i) (hi : i < n) (j) (hj : j < n) : (row j).nth i = (row i).nth j :=
      eq_of_cast (K := K) <| by
        have : P j i = P i j := sum_ext fun _ _ => Lean.Grind.CommSemiring.mul_comm ..
        have : Q j i = Q i j := sum_ext fun _ _ => Lean.Grind.CommSemiring.mul_comm ..
        rw [Vec.ofRat_nth, Vec.ofRat_nth, entry i hi j hj, entry j hj i hi]
        clear entry dominant; clear_value P Q; grind
    have form := quad_nonneg (n := n) (x := x) (M := fun i => (row i).val)
        (fun i _ j _ => (row i).near_abs j) fun i hi => by
      have := cast_le K (dominant i hi)
      rw [sum_add, sum_ext (f := fun j => (row j).abs.val i) (g := (row i).abs.val) fun j hj => by
        rw [Vec.val_abs, Vec.val_abs, mirror i hi j hj]]
      simp only [Vec.ofRat_sum, ofRat_mul, ofRat_two, Vec.ofRat_nth] at this
      clear entry mirror dominant; clear_value row; grind
    rw [quad_mix _ _ entry, quad_scalar, quad_mix ⟦sign⟧ (-1) (A := P) (B := Q) fun _ _ _ _ => rfl,
      quad_product (M := P) fun _ _ _ _ => rfl, quad_product (M := Q) fun _ _ _ _ => rfl] at form
    have := dot_self_nonneg (n := l) (x := fun k => dot n (L.row k) x)
    rw [dot] at this; simp only [Matrix.apply, Lean.Grind.Semiring.pow_two]
    clear entry mirror dominant; grind

/-- The matrix L, which may be left out. -/
def readTaken (n : Nat) (json : Json) : Check Matrix := do
  json.allow "from factor rows"
  return (← json.optional "rows" (rows n none)).getD ⟨#[], 1⟩

/-- ‖A‖² ≤ bound, by the smaller Gram matrix. -/
def dominatedNorm (A : Matrix) (m n : Nat) (bound : Rat) (pos : 0 ≤ bound) (json : Json) :
    Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n A.row ⟦bound⟧) := do
  let direct (B : Matrix) (m n : Nat) :
      Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n B.row ⟦bound⟧) := do
    let ⟨h⟩ ← gramDominates B (← readTaken n json) m n (-1) bound
    proved fun K _ x => by
      have := h K x; simp only [ofRat_neg, ofRat_one, Matrix.apply] at this; grind
  if n ≤ m then direct A m n else
  let ⟨h⟩ ← direct (A.transpose m n) n m
  proved fun K _ => .transpose (cast_nonneg K pos)
    ((h K).congr fun _ hj _ hi => (A.row_transpose hj hi).symm)

def stretchOfProduct (ordered : g.Ordered) (u v : Nat) (factor : Rat) (pos : 0 ≤ factor)
    (json : Json) : Test (g.Stretches u v factor) := do
  let ⟨A, same⟩ ← Graph.mapBetween ordered u v v
  let ⟨below⟩ ← dominatedNorm A (g.width v) (g.width u) factor pos json
  proved fun K _ x y => by
    rw [dist2_eq (n := g.width u)]
    exact Std.le_trans (Std.le_of_eq (sum_ext fun i hi => congrArg (· ^ 2) (same K x y i hi)))
      (below K (g.change x y u))

def keptByProduct (ordered : g.Ordered) (u v : Nat) (factor : Rat) (json : Json) :
    Test (g.Keeps u v factor) := do
  let ⟨A, same⟩ ← Graph.mapBetween ordered u v v
  let L ← readTaken (g.width u) json
  let ⟨h⟩ ← gramDominates A L (g.width v) (g.width u) 1 factor
  proved fun K _ x y => by
    have := h K (g.change x y u)
    rw [← sum_ext fun i hi => congrArg (· ^ 2) (same K x y i hi), ofRat_one] at this
    rw [dist2_eq (n := g.width u), dist2]; unfold Graph.change at this; clear h same; grind

end Hullproof
