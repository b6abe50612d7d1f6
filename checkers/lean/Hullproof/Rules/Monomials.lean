import Hullproof.Algebra.Lists
import Hullproof.Algebra.Quadratic
import Hullproof.Check
/-! Sparse quadratic forms in the values of a graph, and the test that their diagonal dominates. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- A node and one of its values. -/
abbrev Place := Nat × Nat
structure Monomial where (first second : Place) (weight : Rat)
def Monomial.value (d : Nat → Nat → K) (t : Monomial) : K :=
  ⟦t.weight⟧ * (d t.first.1 t.first.2 * d t.second.1 t.second.2)
def Place.le (a b : Place) : Bool := a.1 < b.1 || a.1 = b.1 && a.2 ≤ b.2

def merged : List Monomial → List Monomial → List Monomial
  | [], done => done
  | t :: rest, [] => merged rest [t]
  | t :: rest, last :: done => merged rest <|
    if t.first = last.first ∧ t.second = last.second then
      { t with weight := t.weight + last.weight } :: done else t :: last :: done
theorem total_merged (d : Nat → Nat → K) (list done) :
    total (merged list done) (·.value d) = total list (·.value d) + total done (·.value d) := by
  induction list generalizing done with
  | nil => simp [merged]; grind
  | cons t rest ih =>
    cases done <;> rw [merged, ih]
    · simp; grind
    · split
      · rename_i h; simp only [total_cons, Monomial.value, h.1, h.2, ofRat_add]; grind
      · simp; grind

/-- The same form, with each product once. -/
def collected (form : List Monomial) : List Monomial :=
  merged ((form.map fun t =>
      if t.first.le t.second then t else ⟨t.second, t.first, t.weight⟩).mergeSort fun s t =>
    if s.first = t.first then s.second.le t.second else s.first.le t.first) []
theorem total_collected (d : Nat → Nat → K) (form) :
    total (collected form) (·.value d) = total form (·.value d) := by
  rw [collected, total_merged, total_perm (List.mergeSort_perm ..), total_map, total_nil,
    Lean.Grind.Semiring.add_zero]
  exact total_ext fun t _ => by split; rfl; simp only [Monomial.value]; grind

def dominant (form : List Monomial) :
    Test (∀ (K : Type) [OrderedField K] (d : Nat → Nat → K), 0 ≤ total form (·.value d)) := do
  let squares := (collected form).flatMap fun t =>
    if t.first = t.second then [{ t with weight := 2 * t.weight }]
    else [⟨t.first, t.first, -t.weight.abs⟩, ⟨t.second, t.second, -t.weight.abs⟩]
  let ⟨h⟩ ← need (∀ t ∈ collected squares, t.first = t.second ∧ 0 ≤ t.weight)
    "the diagonal does not dominate"
  proved fun K _ d => by
    have pos : 0 ≤ total (collected squares) (·.value d) := total_nonneg fun t ht => by
      rw [Monomial.value, (h t ht).1, ← Lean.Grind.Semiring.pow_two]
      exact mul_nonneg (cast_nonneg K (h t ht).2) (sq_nonneg _)
    have le : total squares (·.value d) ≤ 2 * total (collected form) (·.value d) := by
      rw [total_flatMap, mul_total]; refine total_le fun t _ => ?_
      have := (Near.abs (K := K) t.weight).neg.cross (d t.first.1 t.first.2)
        (d t.second.1 t.second.2)
      clear h pos; split <;> simp only [total_cons, total_nil, Monomial.value, ofRat_mul, ofRat_two,
        ofRat_neg] <;> grind
    rw [total_collected] at pos le; clear h; grind

abbrev Linear := List (Place × Rat)
def Linear.value (a : Linear) (d : Nat → Nat → K) : K := total a fun t => ⟦t.2⟧ * d t.1.1 t.1.2
/-- Row `i` of the operands of a node. -/
def Linear.ofRow (g : Graph) (operands : Array Operand) (i : Nat) : Linear :=
  (List.range operands.size).flatMap fun k => let a := operands.nth k
    ((a.weights.rows.nth i).filter (·.1 < g.width a.source)).map fun t =>
      ((a.source, t.1), a.weights.scale * t.2)
def Linear.times (weight : Rat) (a b : Linear) : List Monomial :=
  a.flatMap fun s => b.map fun t => ⟨s.1, t.1, weight * s.2 * t.2⟩
theorem Linear.total_times (d : Nat → Nat → K) (weight a b) :
    total (Linear.times weight a b) (·.value d) = ⟦weight⟧ * (a.value d * b.value d) := by
  simp only [times, total_flatMap, total_map, Monomial.value, ofRat_mul]
  rw [show ⟦weight⟧ * (a.value d * b.value d) = ⟦weight⟧ * b.value d * a.value d by grind,
    value.eq_1 a, mul_total]
  refine total_ext fun s _ => ?_
  rw [show ∀ x : K, ⟦weight⟧ * b.value d * x = ⟦weight⟧ * x * b.value d by grind, value, mul_total]
  exact total_ext (by grind)

end Hullproof
