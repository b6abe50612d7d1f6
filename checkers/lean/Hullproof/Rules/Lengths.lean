import Hullproof.Rules.Products
/-! The root of a weighted sum of squares is a length, and so obeys the triangle inequality. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

/-- `a` and `b` are the squared lengths of two vectors, and `e` that of their difference. -/
def Sides (a b e : K) : Prop := ∀ p q : K, p * q * (a + b - e) ≤ p ^ 2 * a + q ^ 2 * b

namespace Sides
variable {a b e : K}
theorem of_squares (s t : K) : Sides (s ^ 2) (t ^ 2) ((s - t) ^ 2) := fun p q => by
  have := sq_nonneg (p * s - q * t); grind
theorem nonneg (h : Sides a b e) : 0 ≤ a ∧ 0 ≤ b ∧ 0 ≤ e := by
  have := h 1 0; have := h 0 1; have := h 1 1; grind
theorem add {a' b' e' w : K} (h : Sides a b e) (h' : Sides a' b' e') (pos : 0 ≤ w) :
    Sides (a + w * a') (b + w * b') (e + w * e') := fun p q => by
  have := h p q; have := mul_le_mul pos (h' p q); grind
theorem affine {n} {bias : K} {w a b e : Nat → K} (pos : 0 ≤ bias) (weights : ∀ j < n, 0 ≤ w j)
    (h : ∀ j < n, Sides (a j) (b j) (e j)) :
    Sides (bias + dot n w a) (bias + dot n w b) (dot n w e) := by
  induction n with
  | zero => intro p q; have := mul_nonneg pos (sq_nonneg (p - q)); simp only [dot, sum_zero]; grind
  | succ n ih =>
    simp only [dot, sum_succ, ← Lean.Grind.Semiring.add_assoc]
    exact (ih (fun j hj => weights j (by omega)) fun j hj => h j (by omega)).add (h n (by omega))
      (weights n (by omega))
theorem lengths {s t : K} (hs : 0 ≤ s) (ht : 0 ≤ t) (h : Sides (s ^ 2) (t ^ 2) e) :
    (s - t) ^ 2 ≤ e := Classical.byContradiction fun far => by
  obtain ⟨c, rfl⟩ : ∃ c, e = (s - t) ^ 2 - c := ⟨(s - t) ^ 2 - e, by grind⟩
  have pos : 0 < c := by grind
  have test (p q) : p * q * c ≤ (p * s - q * t) ^ 2 := by have := h p q; grind
  clear h far
  by_cases zero : s = 0
  · subst zero; have := test (t ^ 2 + 1) c; have := mul_pos pos pos; clear test; grind
  by_cases zero' : t = 0
  · subst zero'; have := test c (s ^ 2 + 1); have := mul_pos pos pos; clear test; grind
  have := test t s
  have := mul_pos (mul_pos (show 0 < t by grind) (show 0 < s by grind)) pos; grind
end Sides

/-- The values of node `v` are squared lengths. The squared distances of their vectors add up to at
most `factor` times that of node `u`. -/
def Graph.SquaresOf (g : Graph) (u v : Nat) (factor : Rat) : Prop :=
  ∀ (K : Type) [OrderedField K] (x y : Nat → K), ∃ e : Nat → K,
    (∀ i < g.width v, Sides (g.value x v i) (g.value y v i) (e i)) ∧
    sum (g.width v) e ≤ ⟦factor⟧ * dist2 (g.width u) (g.value x u) (g.value y u)

def Curve.find (g : Graph) (v : Nat) (f : Curve) :
    Check { source // Unary.At g v source (.curve f) } :=
  match kind : (g.nth v).operation with
  | .curve source own => do
    let ⟨⟨same, h⟩⟩ ← need (own = f ∧ g.Inner v ∧ source < v ∧ g.width source = g.width v)
      s!"node {v} is another curve"
    return ⟨source, same ▸ kind, h.1, h.2.1, h.2.2⟩
  | _ => throw s!"node {v} is no curve"

theorem Matrix.row_nonneg {A : Matrix} {i} (scale : 0 ≤ A.scale) (h : ∀ t ∈ A.rows.nth i, 0 ≤ t.2)
    (j) : (0 : K) ≤ A.row i j := by
  refine cast_nonneg K (mul_nonneg scale (Rat.intCast_nonneg.2 (show 0 ≤ Terms.at _ j from ?_)))
  generalize A.rows.nth i = terms at h
  induction terms <;> simp only [Terms.at_nil, Terms.at_cons] <;> grind

def Graph.squares (ordered : g.Ordered) : (fuel v : Nat) →
    Check { found : Nat × Rat // g.SquaresOf found.1 v found.2 }
  | 0, _ => throw "a node reads a later one"
  | fuel + 1, v => do
    if let .ok ⟨u, site⟩ := Curve.find g v .square then
      return ⟨(u, 1), fun K _ x y => ⟨fun i => (g.value x u i - g.value y u i) ^ 2,
        fun i hi => by
          rw [site.value x i hi, site.value y i hi]; exact Sides.of_squares (K := K) _ _,
        by simp only [ofRat_one, dist2, site.same]; grind⟩⟩
    if let .ok ⟨source, site⟩ := Rectifier.find g v then
      let ⟨found, before⟩ ← Graph.squares ordered fuel source
      return ⟨found, fun K _ x y => by
        obtain ⟨e, sides, total⟩ := before K x y
        refine ⟨e, fun i hi => ?_, site.same ▸ total⟩
        have own := sides i (site.same ▸ hi)
        rwa [site.value x i hi, site.value y i hi, relu, relu, if_pos own.nonneg.1,
          if_pos own.nonneg.2.1]⟩
    let ⟨(a, bias), applies⟩ ← Graph.onlyOperand ordered v
    let m := g.width v; let n := g.width a.source
    let ⟨⟨scale, signs⟩⟩ ← need (0 ≤ a.weights.scale ∧
      ∀ i < m, 0 ≤ bias.nth i ∧ ∀ t ∈ a.weights.rows.nth i, 0 ≤ t.2)
      s!"node {v} has a negative weight or bias"
    let columns := a.weights.combine m n (.table m fun _ => 1)
    let ⟨(u, factor), before⟩ ← Graph.squares ordered fuel a.source
    return ⟨(u, largest n columns.nth * factor), fun K _ x y => by
      obtain ⟨e, sides, total⟩ := before K x y
      have ⟨pos, most⟩ := largest_spec n columns.nth
      refine ⟨a.weights.apply n e, fun i hi => ?_, ?_⟩
      · rw [applies K x i hi, applies K y i hi]
        exact .affine (cast_nonneg K (signs i hi).1)
          (fun j _ => Matrix.row_nonneg scale (signs i hi).2 j) sides
      rw [ofRat_mul, Lean.Grind.Semiring.mul_assoc]
      refine Std.le_trans ?_ (mul_le_mul (cast_nonneg K pos) total)
      unfold Matrix.apply dot; rw [sum_comm, mul_sum]; refine sum_le fun j hj => ?_
      rw [← sum_mul]; refine mul_le_mul_right (sides j hj).nonneg.2.2 ?_
      simpa +contextual [columns, hj, m, n, Lean.Grind.Semiring.one_mul] using
        cast_le K (most j hj)⟩

/-- For a node of roots: the node that is squared, and the factor from there. -/
def stretchOfLengths (ordered : g.Ordered) {v source : Nat}
    (site : Unary.At g v source (.curve .sqrt)) :
    Check { found : Nat × Rat // g.Stretches found.1 v found.2 } := do
  let ⟨found, squares⟩ ← Graph.squares ordered v source
  return ⟨found, fun K _ x y => by
    have := site.lawful K
    obtain ⟨e, sides, total⟩ := squares K x y
    refine Std.le_trans (sum_le fun i hi => ?_) (site.same ▸ total)
    have own := sides i (site.same ▸ hi)
    have first := Lawful.sqrt_spec _ own.nonneg.1; have second := Lawful.sqrt_spec _ own.nonneg.2.1
    rw [site.value x i hi, site.value y i hi]
    exact Sides.lengths first.1 second.1
      (by simp only [Unary.apply, curve]; rwa [first.2, second.2])⟩

end Hullproof
