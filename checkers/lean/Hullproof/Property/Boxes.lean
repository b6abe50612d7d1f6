import Hullproof.Property.Linear
/-! The box in which some inequalities keep the inputs. Its *side* 2j is xⱼ and its side 2j + 1 is
−xⱼ, so that each of its ends is a lower bound. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {x y : Nat → K}

def side (x : Nat → K) (k : Nat) : K := if k % 2 = 0 then x (k / 2) else -x (k / 2)
/-- The side that grows with a term. -/
def sideOf (j : Nat) (rises : Bool) : Nat := if rises then 2 * j else 2 * j + 1
theorem side_sideOf (j rises) : side x (sideOf j rises) = if rises then x j else -x j := by
  have : (2 * j + 1) / 2 = j := by omega
  cases rises <;> simp [side, sideOf, this]
theorem term_eq (j) (w : Rat) : ⟦w⟧ * x j = ⟦w.abs⟧ * side x (sideOf j (0 ≤ w)) := by
  rw [side_sideOf, abs_def]; by_cases h : 0 ≤ w <;> simp [h]; grind

abbrev Below (end? : Option Rat) (t : K) : Prop := ∀ q ∈ end?, ⟦q⟧ ≤ t
def plus (a b : Option Rat) : Option Rat := a.bind fun a => b.map (a + ·)
theorem Below.plus {a b} {s t : K} (h : Below a s) (h' : Below b t) : Below (plus a b) (s + t) := by
  cases a <;> cases b <;> simp_all [Below, Vnnlib.plus]; grind

/-- A lower bound on each side, where one is known. -/
abbrev Ends := Array (Option Rat)
namespace Ends
def Has (B : Ends) (x : Nat → K) : Prop := ∀ k, Below (B.nth k) (side x k)
theorem has_none (n) : Has (.replicate n none) x := fun k q h => by
  simp only [nth_eq, Array.getElem?_replicate] at h; split at h <;> cases h

def ofBox (n : Nat) (lower upper : Array Rat) : Ends :=
  table (2 * n) fun k => some (if k % 2 = 0 then lower.nth (k / 2) else -upper.nth (k / 2))
theorem inBox {n lower upper} (h : (ofBox n lower upper).Has x) : InBox n lower upper x := by
  intro j hj
  have low := h (sideOf j true); have high := h (sideOf j false)
  have : (2 * j + 1) / 2 = j := by omega
  rw [side_sideOf, ofBox, nth_table _ (by simp [sideOf]; omega)] at low high
  simp [Below, sideOf, this, -ofRat_nth] at low high; grind

def isWithin (B outer : Ends) : Bool := outer.size.all fun k _ =>
  (outer.nth k).all fun q => (B.nth k).any fun own => own == q || q ≤ own
theorem Has.within {B outer : Ends} (h : B.Has x) (inside : B.isWithin outer) : outer.Has x := by
  intro k q hq
  by_cases hk : k < outer.size
  · simp only [isWithin, Nat.all_eq_finRange_all, List.all_eq_true] at inside
    have := inside ⟨k, hk⟩ (List.mem_finRange _)
    simp only [Option.mem_def.1 hq, Option.all_some, Option.any_eq_true] at this
    obtain ⟨own, found, le⟩ := this
    exact Std.le_trans (cast_le K (by grind)) (h k own found)
  · simp [nth_eq, hk] at hq

/-- The least value of a term, and of a sum. -/
def least (B : Ends) (t : Nat × Rat) : Option Rat :=
  (B.nth (sideOf t.1 (0 ≤ t.2))).map (t.2.abs * ·)
theorem Has.least {B : Ends} (h : B.Has x) (t) : Below (B.least t) (⟦t.2⟧ * x t.1) := by
  intro q hq
  obtain ⟨own, found, rfl⟩ := Option.map_eq_some_iff.1 hq
  rw [term_eq, ofRat_mul]; exact mul_le_mul (cast_nonneg K Rat.abs_nonneg) (h _ own found)

/-- For the inequality `before` + these terms ≤ 0: the least value of the terms, and the end that
each gets from the least value of all the rest. -/
def implied (B : Ends) (before : Option Rat) : Weights → Option Rat × List (Nat × Rat)
  | [] => (some 0, [])
  | t :: rest =>
    let own := B.least t
    let (after, ends) := implied B (plus before own) rest
    (plus own after, match plus before after with
      | some others =>
        if 0 < t.2.abs then (sideOf t.1 !decide (0 ≤ t.2), others / t.2.abs) :: ends else ends
      | none => ends)
theorem Has.implied {B : Ends} (h : B.Has x) (w : Weights) {before} {s : K}
    (below : Below before s) : Below (B.implied before w).1 (w.value x) ∧
      (s + w.value x ≤ 0 → ∀ e ∈ (B.implied before w).2, ⟦e.2⟧ ≤ side x e.1) := by
  induction w generalizing before s with
  | nil => simp [Ends.implied, Below]
  | cons t rest ih =>
    obtain ⟨after, ends⟩ := ih (below.plus (h.least t))
    refine ⟨(h.least t).plus after, fun holds => ?_⟩
    rw [Weights.value_cons] at holds
    have ends := ends (by clear ih ends; grind)
    simp only [Ends.implied]; split; rotate_left; exact ends
    split; rotate_left; exact ends
    rename_i others found pos
    refine List.forall_mem_cons.2 ⟨le_of_mul_le (cast_pos K pos) ?_, ends⟩
    have := below.plus after others found
    rw [← ofRat_mul, show t.2.abs * (others / t.2.abs) = others by clear ih ends; grind]
    rw [term_eq] at holds; simp only [side_sideOf] at holds ⊢
    clear ih ends after below found; by_cases sign : 0 ≤ t.2 <;> simp [sign] at holds ⊢ <;> grind

def raise (B : Ends) (e : Nat × Rat) : Ends := B.modify e.1 fun old => some (old.elim e.2 (max e.2))
theorem Has.raise {B : Ends} (h : B.Has x) {e : Nat × Rat} (le : ⟦e.2⟧ ≤ side x e.1) :
    (B.raise e).Has x := fun k => by
  have old := h k
  rw [Ends.raise, nth_modify]; split; rotate_left; exact old
  cases found : B.nth k with
  | none => simp_all [Below]
  | some q =>
    have := max_cases K e.2 q; have := old q found
    clear h old; simp_all [Below]; grind

/-- Applies each inequality that is on the inputs alone, once. -/
def narrow (B : Ends) (atoms : List Atom) : Ends := atoms.foldl (init := B) fun B a =>
  if a.level.outputs.isEmpty then (B.implied a.level.bias a.level.inputs).2.foldl raise B else B
theorem Has.narrow {B : Ends} {atoms : List Atom} (h : B.Has x) (all : ∀ a ∈ atoms, a.Holds x y) :
    (B.narrow atoms).Has x := by
  refine List.foldlRecOn (motive := (Has · x)) _ _ h fun B h a ha => ?_
  split; rotate_left; exact h
  have holds := (all a ha).1
  rw [Linear.value, List.isEmpty_iff.1 ‹a.level.outputs.isEmpty›, Weights.value_nil] at holds
  exact List.foldlRecOn (motive := (Has · x)) _ _ h fun _ own e he => own.raise <|
    (h.implied _ (s := ⟦a.level.bias⟧) (by simp [Below])).2 (by clear all; grind) e he

/-- The same until nothing changes, in at most so many rounds. -/
def close (B : Ends) (atoms : List Atom) : Nat → Ends
  | 0 => B
  | rounds + 1 => let next := B.narrow atoms; if next == B then B else next.close atoms rounds
theorem Has.close {B : Ends} {atoms : List Atom} (h : B.Has x) (all : ∀ a ∈ atoms, a.Holds x y)
    (rounds) : (B.close atoms rounds).Has x := by
  induction rounds generalizing B with
  | zero => exact h
  | succ _ ih => simp only [Ends.close]; split; exact h; exact ih (h.narrow all)

/-- Whether an inequality on the inputs alone fails in the whole box. -/
def refutes (B : Ends) (a : Atom) : Bool := a.level.outputs.isEmpty &&
  (plus (B.implied none a.level.inputs).1 a.level.bias).any (!a.admits ·)
theorem Has.refutes {B : Ends} {a : Atom} (h : B.Has x) (fails : B.refutes a) : ¬ a.Holds x y := by
  simp only [Ends.refutes, Bool.and_eq_true, List.isEmpty_iff, Option.any_eq_true] at fails
  obtain ⟨empty, q, found, no⟩ := fails
  have := (h.implied a.level.inputs (before := none) (s := 0) nofun).1.plus
    (b := some a.level.bias) (t := ⟦a.level.bias⟧) (by simp [Below]) q found
  have := a.admits_iff (K := K) q
  simp only [Atom.Holds, Linear.value, empty, Weights.value_nil]; clear h found; grind
end Ends

end Hullproof.Vnnlib
