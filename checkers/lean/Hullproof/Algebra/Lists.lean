import Hullproof.Algebra.Matrix
/-! Sums over lists, and a matrix's row as the list of its terms. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {α : Type}

def total (list : List α) (f : α → K) : K := (list.map f).sum
@[simp] theorem total_nil (f : α → K) : total [] f = 0 := rfl
@[simp] theorem total_cons (a) (list : List α) (f : α → K) :
    total (a :: list) f = f a + total list f := rfl
@[simp] theorem total_append (a b : List α) (f : α → K) :
    total (a ++ b) f = total a f + total b f := by
  induction a <;> simp_all <;> grind
@[simp] theorem total_map {β} (list : List α) (g : α → β) (f : β → K) :
    total (list.map g) f = total list fun a => f (g a) := by
  induction list <;> simp_all
@[simp] theorem total_flatMap {β} (list : List α) (g : α → List β) (f : β → K) :
    total (list.flatMap g) f = total list fun a => total (g a) f := by induction list <;> simp_all
@[simp] theorem total_range (n) (f : Nat → K) : total (List.range n) f = sum n f := by
  induction n <;> simp_all [List.range_succ, sum_succ] <;> grind
theorem total_perm {a b : List α} (h : a.Perm b) (f : α → K) : total a f = total b f := by
  induction h <;> simp_all <;> grind
theorem total_array [Inhabited α] (a : Array α) (f : α → K) :
    total a.toList f = ∑ k < a.size, f (a.nth k) := by
  have : a.toList = (List.range a.size).map a.nth :=
    List.ext_getElem (by simp) (by simp +contextual [nth_eq])
  rw [this]; simp
theorem total_le {list : List α} {f g : α → K} (h : ∀ a ∈ list, f a ≤ g a) :
    total list f ≤ total list g := by
  induction list <;> simp_all <;> grind
theorem total_ext {list : List α} {f g : α → K} (h : ∀ a ∈ list, f a = g a) :
    total list f = total list g := by
  induction list <;> simp_all
theorem total_nonneg {list : List α} {f : α → K} (h : ∀ a ∈ list, 0 ≤ f a) : 0 ≤ total list f := by
  induction list <;> simp_all <;> grind
theorem total_split (keep : α → Bool) (list : List α) (f : α → K) :
    total list f = total (list.filter keep) f + total (list.filter (!keep ·)) f := by
  rw [← total_append, total_perm (List.filter_append_perm keep list)]
theorem dot_total (n) (w : Nat → K) (list : List α) (f : α → Nat → K) :
    dot n w (fun j => total list (f · j)) = total list fun a => dot n w (f a) := by
  induction list with
  | nil => exact dot_zero
  | cons a rest ih =>
    rw [total_cons, ← ih]; simp only [dot, ← sum_add]; exact sum_ext (by simp; grind)
theorem mul_total (s : K) (list : List α) (f : α → K) :
    s * total list f = total list fun a => s * f a := by
  induction list <;> simp <;> grind

theorem Matrix.apply_terms (A : Matrix) (n) (x : Nat → K) (i) :
    A.apply n x i =
      total ((A.rows.nth i).filter (·.1 < n)) fun term => ⟦A.scale * term.2⟧ * x term.1 := by
  simp only [apply, Hullproof.dot, row, entry_eq]
  induction A.rows.nth i with
  | nil => exact sum_eq_zero (by simp; grind)
  | cons t rest ih =>
    rw [sum_ext (g := fun j =>
        (if t.1 = j then ⟦A.scale * t.2⟧ * x j else 0) + ⟦A.scale * Terms.at rest j⟧ * x j)
      fun j _ => by simp only [Terms.at_cons]; split <;> simp <;> grind, sum_add, sum_single, ih]
    by_cases h : t.1 < n <;> simp [h]; grind

def Matrix.magnitudes (A : Matrix) : Matrix :=
  ⟨table A.rows.size fun i => (A.rows.nth i).map fun (j, w) => (j, w.natAbs), A.scale.abs⟩
theorem Matrix.near_magnitudes (A : Matrix) (i j) :
    Near (A.row i j) (0 : K) (A.magnitudes.row i j) := by
  have rows : A.magnitudes.rows.nth i = (A.rows.nth i).map fun (j, w) => (j, w.natAbs) := by
    rw [magnitudes, nth_table']; split; rfl; simp_all [nth_eq]; rfl
  have : Terms.at (A.rows.nth i) j ≤ Terms.at (A.magnitudes.rows.nth i) j ∧
      -Terms.at (A.rows.nth i) j ≤ Terms.at (A.magnitudes.rows.nth i) j := by
    rw [rows]; generalize A.rows.nth i = terms
    induction terms <;> simp only [List.map, Terms.at_nil, Terms.at_cons] <;> grind
  have upper := cast_int_le K this.1
  have lower := cast_int_le K this.2
  rw [Rat.intCast_neg, ofRat_neg] at lower
  have := Near.scale A.scale (show Near (⟦Terms.at (A.rows.nth i) j⟧ : K) 0
    ⟦Terms.at (A.magnitudes.rows.nth i) j⟧ by unfold Near; grind)
  simp only [row, entry_eq, ofRat_mul, show A.magnitudes.scale = A.scale.abs from rfl]
  unfold Near at *; grind
theorem Matrix.near_apply (A : Matrix) {n} {x y e : Nat → K} (h : ∀ j < n, Near (x j) (y j) (e j))
    (i) : Near (A.apply n x i) (A.apply n y i) (A.magnitudes.apply n e i) :=
  Near.dot (fun j _ => A.near_magnitudes i j) h

end Hullproof
