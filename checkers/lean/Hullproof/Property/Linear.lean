import Hullproof.Algebra.Lists
import Hullproof.Meaning.Property
/-! The terms of a property as linear functions, and its comparisons as inequalities in a normal
form, so that two spellings of one inequality are equal. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {x y : Nat → K}

abbrev Weights := List (Nat × Rat)
namespace Weights
def value (w : Weights) (x : Nat → K) : K := total w fun t => ⟦t.2⟧ * x t.1
@[simp] theorem value_nil : value [] x = 0 := rfl
@[simp] theorem value_cons (t w) : value (t :: w) x = ⟦t.2⟧ * x t.1 + value w x := rfl
@[simp] theorem value_append (a b : Weights) : value (a ++ b) x = value a x + value b x :=
  total_append ..

def scale (s : Rat) (w : Weights) : Weights := w.map fun t => (t.1, s * t.2)
@[simp] theorem value_scale (s w) : value (scale s w) x = ⟦s⟧ * value w x := by
  induction w <;> simp_all [scale] <;> grind

def merged : Weights → Weights := List.foldr (init := []) fun t later => match later with
  | next :: rest => if next.1 = t.1 then (t.1, t.2 + next.2) :: rest else t :: later
  | [] => [t]
/-- In the order of the variables, with each once, and without zeros. -/
def tidy (w : Weights) : Weights := (merged (w.mergeSort (·.1 ≤ ·.1))).filter (·.2 ≠ 0)
@[simp] theorem value_tidy (w) : value (tidy w) x = value w x := by
  have zeros (w : Weights) : value (w.filter (·.2 ≠ 0)) x = value w x := by
    induction w with
    | nil => rfl
    | cons t w ih => by_cases h : t.2 = 0 <;> simp_all <;> grind
  have merges (w : Weights) : value (merged w) x = value w x := by
    induction w with
    | nil => rfl
    | cons t w ih =>
      rw [value_cons, ← ih]; simp only [merged, List.foldr_cons]
      split <;> rename_i e <;> rw [e]
      · split <;> simp <;> grind
      · rfl
  rw [tidy, zeros, merges]; exact total_perm (List.mergeSort_perm ..) _
end Weights

structure Linear where (inputs outputs : Weights := []) (bias : Rat := 0)
deriving DecidableEq, Hashable
namespace Linear
def value (l : Linear) (x y : Nat → K) : K := l.inputs.value x + l.outputs.value y + ⟦l.bias⟧
def isNumber (l : Linear) : Bool := l.inputs.isEmpty && l.outputs.isEmpty
theorem value_number {l : Linear} (h : l.isNumber) : l.value x y = ⟦l.bias⟧ := by
  simp_all [isNumber, value]; grind
def scale (s : Rat) (l : Linear) : Linear :=
  if s = 1 then l else ⟨l.inputs.scale s, l.outputs.scale s, s * l.bias⟩
@[simp] theorem value_scale (s l) : (scale s l).value x y = ⟦s⟧ * l.value x y := by
  unfold scale; split <;> simp_all [value] <;> grind
def add (a b : Linear) : Linear := ⟨a.inputs ++ b.inputs, a.outputs ++ b.outputs, a.bias + b.bias⟩
@[simp] theorem value_add (a b) : (add a b).value x y = a.value x y + b.value x y := by
  simp [add, value]; grind
def tidy (l : Linear) : Linear := ⟨l.inputs.tidy, l.outputs.tidy, l.bias⟩
@[simp] theorem value_tidy (l) : (tidy l).value x y = l.value x y := by simp [tidy, value]

/-- Nothing if the term is not linear, or divides by 0. -/
def of : Term → Option Linear
  | .number q => some { bias := q }
  | .input j => some { inputs := [(j, 1)] }
  | .output j => some { outputs := [(j, 1)] }
  | .neg a => (of a).map (scale (-1))
  | .add a b => (of a).bind fun a => (of b).map a.add
  | .mul a b => (of a).bind fun a => (of b).bind fun b =>
    if a.isNumber then some (b.scale a.bias) else if b.isNumber then some (a.scale b.bias) else none
  | .div a b => (of a).bind fun a => (of b).bind fun b =>
    if b.isNumber ∧ b.bias ≠ 0 then some (a.scale b.bias⁻¹) else none
theorem value_of {t : Term} {l} (h : of t = some l) : l.value x y = t.value x y := by
  induction t generalizing l <;>
    simp only [of, Option.bind_eq_some_iff, Option.map_eq_some_iff, Option.some.injEq] at h
  case number | input | output => subst h; simp [value, Term.value]; grind
  case neg ih => obtain ⟨a, ha, rfl⟩ := h; simp [Term.value, ih ha]; grind
  case add first second =>
    obtain ⟨a, ha, b, hb, rfl⟩ := h; simp [Term.value, first ha, second hb]
  case mul first second =>
    obtain ⟨a, ha, b, hb, h⟩ := h; rw [Term.value, ← first ha, ← second hb]
    split at h
    · cases h; rw [value_scale, value_number ‹a.isNumber›]
    · split at h <;> cases h; rw [value_scale, value_number ‹b.isNumber›]; grind
  case div first second =>
    obtain ⟨a, ha, b, hb, h⟩ := h; rw [Term.value, ← first ha, ← second hb]
    split at h <;> cases h; rename_i number
    have := cast_eq K (Rat.mul_inv_cancel _ number.2)
    rw [ofRat_mul, ofRat_one] at this
    rw [value_scale, value_number number.1]; clear first second ha hb number; grind

/-- a − b -/
def difference (a b : Term) : Option Linear := of (.add a (.neg b))
theorem value_difference {a b l} (h : difference a b = some l) :
    l.value x y = a.value x y - b.value x y := by
  rw [value_of h]; simp only [Term.value]; grind
end Linear

/-- `level` ≤ 0, or < 0. -/
structure Atom where (level : Linear) (strict : Bool)
deriving DecidableEq, Hashable
namespace Atom
def Holds (a : Atom) (x y : Nat → K) : Prop :=
  a.level.value x y ≤ 0 ∧ (a.strict → a.level.value x y < 0)

/-- Tidy, and with a first weight of 1 or −1. -/
def normal (a : Atom) : Atom :=
  let level := a.level.tidy
  let factor := ((level.outputs.head? <|> level.inputs.head?).elim 1 (·.2.abs))⁻¹
  ⟨if 0 < factor then level.scale factor else level, a.strict⟩
@[simp] theorem holds_normal (a : Atom) : a.normal.Holds x y ↔ a.Holds x y := by
  simp only [normal, Holds]; split
  · have pos := cast_pos K ‹_›
    rw [Linear.value_scale, Linear.value_tidy]
    generalize (ofRat _ : K) = s, a.level.value x y = t at pos
    have := @mul_pos K _ s t pos; have := @mul_pos K _ s (-t) pos
    have : t = 0 → s * t = 0 := by grind
    rename_i positive _ _; clear positive; grind
  · rw [Linear.value_tidy]

/-- For an inequality between numbers: whether it is true with this left side. -/
def admits (a : Atom) (level : Rat) : Bool := level < 0 || level = 0 && !a.strict
theorem admits_iff (a : Atom) (q : Rat) :
    a.admits q ↔ (⟦q⟧ : K) ≤ 0 ∧ (a.strict → (⟦q⟧ : K) < 0) := by
  have := @cast_neg K _ q; have := @cast_pos K _ q
  have : q = 0 → (⟦q⟧ : K) = 0 := fun h => h ▸ ofRat_zero
  simp only [admits]; by_cases q < 0 <;> by_cases q = 0 <;> grind

/-- The same left side, with a right side that is no looser. -/
def implies (a b : Atom) : Bool :=
  a.level.outputs == b.level.outputs && a.level.inputs == b.level.inputs &&
    (a.level.bias == b.level.bias && (a.strict || !b.strict) || b.level.bias < a.level.bias)
/-- Whether `b` follows from one of these, or from nothing. -/
def followsFrom (b : Atom) (known : List Atom) : Bool :=
  b.level.isNumber && b.admits b.level.bias || known.any (·.implies b)
theorem followsFrom_sound {b : Atom} {known} (h : b.followsFrom known)
    (all : ∀ a ∈ known, a.Holds x y) : b.Holds x y := by
  simp only [followsFrom, Bool.or_eq_true, Bool.and_eq_true, List.any_eq_true] at h
  obtain ⟨number, true⟩ | ⟨a, ha, h⟩ := h
  · rw [Holds, Linear.value_number number]; exact (admits_iff ..).1 true
  · have holds := all a ha
    have := @cast_lt K _ b.level.bias a.level.bias
    simp only [implies, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq, decide_eq_true_eq] at h
    simp only [Holds, Linear.value, h.1.1, h.1.2] at holds ⊢
    clear all; grind
end Atom

/-- The inequalities of a claim's case `k`, for `n` inputs and `m` outputs. -/
def caseAtoms (q : Cases) (n m : Nat) (isStrict : Nat → Bool) (k : Nat) : List Atom :=
  let weights (A : Matrix) (width i : Nat) : Weights :=
    ((A.rows.nth i).filter (·.1 < width)).map fun t => (t.1, A.scale * t.2)
  (q.members.nth k).map fun i =>
    Atom.normal ⟨⟨weights q.inputs n i, weights q.outputs m i, q.bias.nth i⟩, isStrict i⟩
theorem met_iff {q : Cases} {g : Graph} {isStrict : Nat → Bool} {k}
    (strict : ∀ i, isStrict i ↔ i ∈ q.strict) :
    q.Met g k x y ↔ k < q.members.size ∧
      ∀ a ∈ caseAtoms q (g.width 0) (g.width (g.size - 1)) isStrict k, a.Holds x y := by
  simp only [Cases.Met, caseAtoms, List.forall_mem_map, Atom.holds_normal]
  simp only [Atom.Holds, Linear.value, Weights.value, total_map, Matrix.apply_terms, strict]
  refine and_congr_right fun _ => forall_congr' fun i => imp_congr_right fun _ => ?_
  rw [Lean.Grind.AddCommMonoid.add_comm (total _ _)]

end Hullproof.Vnnlib
