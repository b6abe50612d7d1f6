import Hullproof.Analysis.Exp
import Hullproof.Property.Linear
/-! An inequality on the values after a last Softmax, LogSoftmax or Sigmoid, as an equivalent one on
the scores before it. All three keep the order of the scores, and a LogSoftmax their differences.
A probability lies strictly between 0 and 1, and whether it is above 1/2 shows in the scores if
there are at most two. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {x y : Nat → K} {m i j : Nat}

section
variable [Lawful K]
private theorem exp_le_iff {s t : K} : exp s ≤ exp t ↔ s ≤ t := ⟨le_of_exp_le, exp_le⟩
private theorem sum_exp_pos (h : j < m) : 0 < ∑ k < m, exp (y k) :=
  Std.lt_of_lt_of_le (exp_pos _) (le_sum (fun k _ => Std.le_of_lt (exp_pos (y k))) h)
private theorem softmax_mul (h : j < m) :
    (∑ k < m, exp (y k)) * Ending.softmax.apply m y i = exp (y i) := by
  have := sum_exp_pos (y := y) h; simp only [Ending.apply]; grind

theorem softmax_le_iff (h : j < m) :
    Ending.softmax.apply m y i ≤ Ending.softmax.apply m y j ↔ y i ≤ y j := by
  rw [← exp_le_iff (s := y i), ← softmax_mul (i := i) h, ← softmax_mul (i := j) h]
  exact ⟨mul_le_mul (Std.le_of_lt (sum_exp_pos h)), le_of_mul_le (sum_exp_pos h)⟩
theorem softmax_inside (h : j < m) (several : 1 < m) :
    0 < Ending.softmax.apply m y j ∧ Ending.softmax.apply m y j < 1 := by
  have pos := Std.le_of_lt (sum_exp_pos (y := y) h)
  have less : (∑ k < m, if j = k then exp (y k) else 0) < ∑ k < m, exp (y k) :=
    sum_lt (k := if j = 0 then 1 else 0) (fun k _ => by have := exp_pos (y k); grind) (by grind)
      (by have := exp_pos (y 0); have := exp_pos (y 1); grind)
  rw [sum_single, if_pos h] at less
  have product := softmax_mul (y := y) (i := j) h; have := exp_pos (y j)
  generalize Ending.softmax.apply m y j = t at *
  have := mul_le_mul (a := t) (b := 0) pos; have := mul_le_mul (a := 1) (b := t) pos
  grind
theorem softmax_two : Ending.softmax.apply 2 y 0 + Ending.softmax.apply 2 y 1 = 1 := by
  have := exp_pos (y 0); have := exp_pos (y 1)
  simp only [Ending.apply, sum_succ, sum_zero]; grind

theorem sigmoid_le_iff {s t : K} : sigmoid s ≤ sigmoid t ↔ s ≤ t := by
  refine ⟨fun h => ?_, sigmoid_le⟩
  suffices exp (-t) ≤ exp (-s) by have := le_of_exp_le this; grind
  have := mul_le_mul_right (c := 1 + exp (-s)) (by have := exp_pos (-s); grind) h
  have := sigmoid_mul s; have := sigmoid_mul t
  exact le_of_mul_le (sigmoid_pos t) (by grind)
end

/-- For the values `Y` after an ending: two of them stand in the order of their scores. -/
def comparesTwo (a : Atom) (m : Nat) : Bool := match a.level with
  | ⟨[], [(i, w), (j, v)], bias⟩ => bias = 0 ∧ i < m ∧ j < m ∧ (w = 1 ∧ v = -1 ∨ w = -1 ∧ v = 1)
  | _ => false
theorem comparesTwo_sound {a : Atom} {Y : Nat → K} (h : comparesTwo a m)
    (order : ∀ i < m, ∀ j < m, Y i ≤ Y j ↔ y i ≤ y j) : a.Holds x y ↔ a.Holds x Y := by
  unfold comparesTwo at h; split at h
  · rename_i i w j v bias level
    obtain ⟨rfl, hi, hj, signs⟩ := of_decide_eq_true h
    have := order i hi j hj; have := order j hj i hi
    clear order h
    obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := signs <;> simp [Atom.Holds, level, Linear.value] <;> grind
  · cases h

/-- For a bound on one probability. It is 1/2 where `balance` is 0, if there is one. -/
def onProbability (a : Atom) (m : Nat) (balance : Nat → Option Weights) : Option Atom :=
  match a.level with
  | ⟨[], [(j, w)], bias⟩ =>
    if j < m ∧ (w = 1 ∨ w = -1) then
      if 0 ≤ w * bias then some ⟨{ bias := w }, false⟩
      else if w * bias ≤ -1 then some ⟨{ bias := -w }, false⟩
      else if 2 * (w * bias) = -1 then (balance j).map fun b => ⟨{ outputs := b.scale w }, a.strict⟩
      else none
    else none
  | _ => none
theorem onProbability_sound {a b : Atom} {Y : Nat → K} {balance}
    (h : onProbability a m balance = some b) (inside : ∀ j < m, 0 < Y j ∧ Y j < 1)
    (half : ∀ j < m, ∀ w, balance j = some w →
      (2 * Y j ≤ 1 ↔ w.value y ≤ 0) ∧ (1 ≤ 2 * Y j ↔ 0 ≤ w.value y)) :
    b.Holds x y ↔ a.Holds x Y := by
  unfold onProbability at h; split at h; rotate_left; cases h
  rename_i j w bias level
  split at h; rotate_left; cases h
  rename_i fits
  have inside := inside j fits.1; have half := half j fits.1
  have sign : (⟦w⟧ : K) = 1 ∨ (⟦w⟧ : K) = -1 := by rcases fits.2 with e | e <;> simp [e]
  clear fits
  split at h
  · have := cast_nonneg K ‹0 ≤ w * bias›
    cases h; clear half
    rcases sign with e | e <;> simp [Atom.Holds, level, Linear.value, e] at this ⊢ <;> grind
  split at h
  · have := cast_le K ‹w * bias ≤ -1›
    cases h; clear half
    rcases sign with e | e <;> simp [Atom.Holds, level, Linear.value, e] at this ⊢ <;> grind
  split at h; rotate_left; cases h
  have := cast_eq K ‹2 * (w * bias) = -1›
  obtain ⟨own, found, rfl⟩ := Option.map_eq_some_iff.1 h
  have half := half own found
  rcases sign with e | e <;> simp [Atom.Holds, level, Linear.value, e] at this ⊢ <;> grind

/-- Nothing if no inequality on the scores is known to mean the same. -/
def beforeEnding (a : Atom) (m : Nat) : Ending → Option Atom
  | .logSoftmax => if (a.level.outputs.map (·.2)).sum = 0 then some a else none
  | .sigmoid => if comparesTwo a m then some a else onProbability a m fun j => some [(j, 1)]
  | .softmax => if comparesTwo a m then some a else if m ≤ 1 then none else
    onProbability a m fun j => if m = 2 then some [(j, 1), (1 - j, -1)] else none
theorem beforeEnding_sound [Lawful K] {a b : Atom} {last} (h : beforeEnding a m last = some b) :
    b.Holds x y ↔ a.Holds x (last.apply m y ·) := by
  cases last <;> simp only [beforeEnding] at h <;> split at h
  · cases h; exact comparesTwo_sound ‹_› fun _ _ _ => softmax_le_iff
  · split at h; cases h
    refine onProbability_sound h (fun _ hj => softmax_inside hj (by omega)) fun j hj w found => ?_
    split at found <;> cases found; subst m
    have := softmax_two (y := y)
    have := softmax_le_iff (y := y) (i := 0) (show 1 < 2 by omega)
    have := softmax_le_iff (y := y) (i := 1) (show 0 < 2 by omega)
    clear h
    obtain rfl | rfl : j = 0 ∨ j = 1 := by omega
    all_goals simp; grind
  · have shift (w : Weights) (s : K) :
        w.value (fun j => y j - s) = w.value y - ⟦(w.map (·.2)).sum⟧ * s := by
      induction w <;> simp_all <;> grind
    cases h; rename_i zero
    simp only [Atom.Holds, Linear.value, Ending.apply, shift, zero, ofRat_zero]; clear shift; grind
  · cases h
  · cases h; exact comparesTwo_sound ‹_› fun _ _ _ _ => sigmoid_le_iff
  · refine onProbability_sound h (fun _ _ => ⟨sigmoid_pos _, sigmoid_lt _⟩) fun j _ w found => ?_
    have := sigmoid_zero (K := K)
    have := sigmoid_le_iff (s := y j) (t := 0); have := sigmoid_le_iff (s := 0) (t := y j)
    cases found; clear h; simp [Ending.apply]; grind

/-- A comparison of the property, as an inequality on the `m` outputs of the network. -/
def onOutputs (P : Property) (m : Nat) (a : Atom) : Option Atom :=
  let moved := Atom.normal
    { a with level.outputs := a.level.outputs.map fun t => (P.first + t.1, t.2) }
  match P.ending with
  | none => some moved
  | some last =>
    if moved.level.outputs.isEmpty then some moved else (beforeEnding moved m last).map Atom.normal
theorem onOutputs_sound {P : Property} {a b : Atom} (laws : P.ending.isSome → Lawful K)
    (h : onOutputs P m a = some b) :
    b.Holds x y ↔ a.Holds x fun j => match P.ending with
      | none => y (P.first + j)
      | some last => last.apply m y (P.first + j) := by
  unfold onOutputs at h; extract_lets _ moved at h
  have same (Y : Nat → K) : moved.Holds x Y ↔ a.Holds x fun j => Y (P.first + j) := by
    rw [Atom.holds_normal]; simp only [Atom.Holds, Linear.value, Weights.value, total_map]; rfl
  clear_value moved
  split at h <;> rename_i ending
  · cases h; exact same y
  · rename_i last
    have := laws (by simp [ending])
    rw [← same (last.apply m y ·)]; split at h
    · cases h; rename_i empty
      simp only [Atom.Holds, Linear.value, List.isEmpty_iff.1 empty, Weights.value_nil]
    · obtain ⟨own, found, rfl⟩ := Option.map_eq_some_iff.1 h
      rw [Atom.holds_normal]; exact beforeEnding_sound found

end Hullproof.Vnnlib
