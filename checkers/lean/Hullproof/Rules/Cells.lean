import Hullproof.Algebra.Lists
import Hullproof.Check
/-! Cells that affine forms cut out, and Fourier–Motzkin elimination on them. -/
namespace Hullproof.Cells
variable {K : Type} [OrderedField K] {n : Nat}

/-- The weights of `n` variables, and then the constant. -/
abbrev Form := Array Rat
def value (n : Nat) (f : Form) (x : Nat → K) : K := dot n (vector f) x + vector f n
def mix (n : Nat) (s : Rat) (a : Form) (t : Rat) (b : Form) : Form :=
  table (n + 1) fun j => s * a.nth j + t * b.nth j
theorem value_mix (s a t b) (x : Nat → K) :
    value n (mix n s a t b) x = ⟦s⟧ * value n a x + ⟦t⟧ * value n b x := by
  have entry (j) (hj : j < n + 1) :
      vector (K := K) (mix n s a t b) j = ⟦s⟧ * vector a j + ⟦t⟧ * vector b j := by
    simp [mix, hj]
  have : dot n (vector (mix n s a t b)) x =
      ⟦s⟧ * dot n (vector a) x + ⟦t⟧ * dot n (vector b) x := by
    simp only [dot, mul_sum, ← sum_add]; exact sum_ext fun j hj => by rw [entry j (by omega)]; grind
  rw [value, this, entry n (by omega), value, value]; grind
def opposite (n : Nat) (f : Form) : Form := mix n (-1) f 0 f
theorem value_opposite (f) (x : Nat → K) : value n (opposite n f) x = -value n f x := by
  rw [opposite, value_mix, ofRat_neg, ofRat_one, ofRat_zero]; grind
theorem value_along (f) (p d : Nat → K) (t : K) :
    value n f (fun j => p j + t * d j) = value n f p + t * dot n (vector f) d := by
  have : dot n (vector f) (fun j => p j + t * d j) =
      dot n (vector f) p + t * dot n (vector f) d := by
    simp only [dot, mul_sum, ← sum_add]; exact sum_ext (by grind)
  rw [value, this, value]; grind

/-- A cell is where none of some forms is negative. -/
def Inside (n : Nat) (cell : List Form) (x : Nat → K) : Prop := ∀ f ∈ cell, 0 ≤ value n f x

/-- A form is not negative, and if it is marked, not 0 either. -/
def Meets (n : Nat) (x : Nat → K) (f : Form × Bool) : Prop :=
  0 ≤ value n f.1 x ∧ (f.2 → 0 < value n f.1 x)

def without (n j : Nat) (system : List (Form × Bool)) : List (Form × Bool) :=
  (system.filter (·.1.nth j = 0) ++ (system.filter (0 < ·.1.nth j)).flatMap fun a =>
    (system.filter (0 < -·.1.nth j)).map fun b =>
      (mix n (a.1.nth j)⁻¹ a.1 (-b.1.nth j)⁻¹ b.1, a.2 || b.2)).eraseDups
theorem meets_without {j system} {x : Nat → K} (h : ∀ f ∈ system, Meets n x f) :
    ∀ f ∈ without n j system, Meets n x f := by
  intro f mem
  simp only [without, List.mem_eraseDups, List.mem_append, List.mem_filter, List.mem_flatMap,
    List.mem_map, decide_eq_true_eq] at mem
  obtain ⟨mem, _⟩ | ⟨a, ⟨ha, up⟩, b, ⟨hb, down⟩, rfl⟩ := mem
  · exact h f mem
  have s := cast_pos K (Rat.inv_pos.2 up); have t := cast_pos K (Rat.inv_pos.2 down)
  have first := mul_nonneg (Std.le_of_lt s) (h a ha).1
  have second := mul_nonneg (Std.le_of_lt t) (h b hb).1
  simp only [Meets, value_mix, Bool.or_eq_true]
  refine ⟨by clear h; grind, fun marked => ?_⟩
  rcases marked with marked | marked
  · have := mul_pos s ((h a ha).2 marked); clear h; grind
  · have := mul_pos t ((h b hb).2 marked); clear h; grind

def eliminated (n : Nat) (system : List (Form × Bool)) : Nat → List (Form × Bool)
  | 0 => system
  | j + 1 => without n j (eliminated n system j)

/-- Whether `f` is nowhere negative in the cell. -/
def keepsSign (n : Nat) (cell : List Form) (f : Form) : Bool :=
  cell.contains f ||
    (eliminated n ((opposite n f, true) :: cell.map (·, false)) n).any fun last =>
      (∀ j < n, last.1.nth j = 0) ∧ (last.1.nth n < 0 ∨ last.2 ∧ last.1.nth n ≤ 0)
theorem of_keepsSign {cell f} {x : Nat → K} (h : keepsSign n cell f) (inside : Inside n cell x) :
    0 ≤ value n f x := Classical.byContradiction fun negative => by
  simp only [keepsSign, Bool.or_eq_true, List.contains_iff_mem, List.any_eq_true,
    decide_eq_true_eq] at h
  obtain mem | ⟨last, mem, flat, low⟩ := h
  · exact negative (inside f mem)
  have all (j) : ∀ g ∈ eliminated n ((opposite n f, true) :: cell.map (·, false)) j,
      Meets n x g := by
    induction j with
    | succ j ih => exact meets_without ih
    | zero =>
      simp only [eliminated, List.forall_mem_cons, List.forall_mem_map, Meets, value_opposite]
      exact ⟨by grind, fun g hg => ⟨inside g hg, nofun⟩⟩
  have meets := all n last mem
  have constant : dot n (vector last.1) x = 0 := sum_eq_zero fun j hj => by
    rw [vector, flat j hj, ofRat_zero]; grind
  rw [Meets, value, constant, vector] at meets; clear all mem flat
  rcases low with low | ⟨marked, low⟩
  · have := cast_neg K low; grind
  · have := cast_nonpos K low; have := meets.2 marked; grind

end Hullproof.Cells
