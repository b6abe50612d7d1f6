import Hullproof.Meaning.Core
/-! # Claims about how a network changes distances

Each ratio is one of squared distances. Only `change`, `norm` and `stretch` bound plain ones. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The Gram matrix AᵀA of some units of a layer. -/
def Layer.gram (l : Layer) (units : Array Nat) (i j : Nat) : Rat :=
  ∑ k < units.size, l.weights.entry (units.nth k) i * l.weights.entry (units.nth k) j
/-- The layer's outputs are max(0, t) and max(0, −t), for the sums t of these units. -/
def Layer.TwoSided (l : Layer) (n : Nat) (units : Array Nat) : Prop :=
  l.activation = .bidirectional ∧ units = Array.range l.units ∨
  l.activation = .relu ∧ ∃ partners : Array Nat,
    (units ++ partners).toList.Perm (List.range l.units) ∧ partners.size = units.size ∧
    ∀ k < units.size,
      l.bias.nth (partners.nth k) = -l.bias.nth (units.nth k) ∧
      ∀ j < n, l.weights.entry (partners.nth k) j = -l.weights.entry (units.nth k) j
/-- Q is a product through `rank` dimensions, and has the identity of that size as a factor. -/
def HasRank (n : Nat) (Q : Nat → Nat → Rat) (rank : Nat) : Prop := ∃ B C L R : Nat → Nat → Rat,
  (∀ i < n, ∀ j < n, Q i j = ∑ k < rank, B i k * C k j) ∧
  ∀ a < rank, ∀ b < rank, (∑ i < n, L a i * ∑ j < n, Q i j * R j b) = if a = b then 1 else 0

namespace Says
variable (K) (c : Subject)

/-- Two different vectors at the depth `s` have this ratio at the depth `d`. -/
def ratio (s d : Nat) (x y : Array Rat) (r : Rat) : Prop :=
  (0 : K) < dist2 (c.width s) (vector x) (vector y) ∧
  dist2 (K := K) (c.width d) (c.map s d (vector x)) (c.map s d (vector y)) =
    ⟦r⟧ * dist2 (c.width s) (vector x) (vector y)

/-- Two different inputs have at least this ratio at node `v`. -/
def leastRatio (v : Nat) (x y : Array Rat) (r : Rat) : Prop :=
  let g := c.graph
  let before : K := dist2 (g.width 0) (vector x) (vector y)
  0 < before ∧ ⟦r⟧ * before ≤ dist2 (g.width v) (g.value (vector x) v) (g.value (vector y) v)

/-- The extreme ratios among the pairs of a set of points. -/
def distortion (d : Nat) (set : Selection) (smallest largest : Rat) : Prop :=
  let D (d i j : Nat) : K := dist2 (c.width d) (c.image d i) (c.image d j)
  (∀ i j, c.Has set i → c.Has set j → 0 < D 0 i j →
    ⟦smallest⟧ * D 0 i j ≤ D d i j ∧ D d i j ≤ ⟦largest⟧ * D 0 i j) ∧
  ∀ r ∈ [smallest, largest], ∃ i j, c.Has set i ∧ c.Has set j ∧ 0 < D 0 i j ∧
    D d i j = ⟦r⟧ * D 0 i j

/-- Bounds on the ratio of any two vectors, from the depth `s` to the depth `d`. -/
def distance (s d : Nat) (lower upper : Rat) : Prop :=
  ∀ x y : Nat → K,
    let after := dist2 (c.width d) (c.map s d x) (c.map s d y)
    ⟦lower⟧ * dist2 (c.width s) x y ≤ after ∧ after ≤ ⟦upper⟧ * dist2 (c.width s) x y

def twoSided (l : Nat) (units : Array Nat) : Prop := (c.layers.nth l).TwoSided (c.width l) units

/-- The penalty is ‖Q − I‖², so it is 0 just if the units are orthogonal. -/
def gram (l : Nat) (units : Array Nat) (penalty : Rat) (projectorRank rank : Option Nat) : Prop :=
  let (n, Q) := (c.width l, (c.layers.nth l).gram units)
  (∑ i < n, ∑ j < n, (Q i j - if i = j then 1 else 0) ^ 2) = penalty ∧
  (∀ r ∈ rank, HasRank n Q r) ∧
  ∀ r ∈ projectorRank, (∑ i < n, Q i i) = (r : Nat) ∧
    ∀ i < n, ∀ j < n, (∑ k < n, Q i k * Q k j) = Q i j

/-- Bounds on the eigenvalues of the Gram matrix. -/
def spectrum (l : Nat) (units : Array Nat) (lower upper : Rat) : Prop :=
  ∀ x : Nat → K,
    let form := ∑ k < units.size, (c.layers.nth l).weights.apply (c.width l) x (units.nth k) ^ 2
    ⟦lower⟧ * dot (c.width l) x x ≤ form ∧ form ≤ ⟦upper⟧ * dot (c.width l) x x

/-- How far the first units of a layer are from `earlier` weights, in the Frobenius norm. -/
def change (l : Nat) (earlier : Matrix) (bound : Rat) : Prop :=
  0 ≤ bound ∧
  (∑ i < earlier.rows.size,
    dist2 (K := K) (c.width l) (earlier.row i) ((c.layers.nth l).weights.row i)) ≤ ⟦bound⟧ ^ 2

/-- A bound on the spectral norm of operand `k` of node `v`. -/
def norm (v k : Nat) (bound : Rat) : Prop :=
  ∀ x : Nat → K,
    let a := (c.graph.nth v).operands.nth k
    let n := c.graph.width a.source
    0 ≤ bound ∧ (∑ i < c.graph.width v, a.weights.apply n x i ^ 2) ≤ ⟦bound⟧ ^ 2 * dot n x x

/-- A Lipschitz constant from the input to node `v`. -/
def stretch (v : Nat) (bound : Rat) : Prop :=
  0 ≤ bound ∧ ∀ x y : Nat → K,
    dist2 (c.graph.width v) (c.graph.value x v) (c.graph.value y v) ≤
      ⟦bound⟧ ^ 2 * dist2 (c.graph.width 0) x y

end Says
end Hullproof
