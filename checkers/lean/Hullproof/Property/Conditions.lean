import Hullproof.Property.Linear
/-! A formula as `and`s and `or`s of inequalities, and those multiplied out. -/
namespace Hullproof.Vnnlib
variable {K : Type} [OrderedField K] {x y : Nat → K}

inductive Condition | atom (a : Atom) | and (p q : Condition) | or (p q : Condition)
namespace Condition
def Holds (x y : Nat → K) : Condition → Prop
  | atom a => a.Holds x y
  | and p q => p.Holds x y ∧ q.Holds x y
  | or p q => p.Holds x y ∨ q.Holds x y

/-- a ≤ b, or a < b. -/
def comparison (restate : Atom → Option Atom) (a b : Term) (strict : Bool) : Option Condition :=
  (Linear.difference a b).bind fun level => (restate ⟨level, strict⟩).map atom
def joined (all : Bool) (p q : Option Condition) : Option Condition :=
  p.bind fun p => q.map fun q => if all then and p q else or p q
/-- That the formula has this truth value, with each inequality restated. -/
def of (restate : Atom → Option Atom) (truth : Bool) : Formula → Option Condition
  | .truth value => some (atom ⟨{}, value != truth⟩)
  | .le a b => if truth then comparison restate a b false else comparison restate b a true
  | .lt a b => if truth then comparison restate a b true else comparison restate b a false
  | .eq a b => joined truth (comparison restate a b !truth) (comparison restate b a !truth)
  | .not p => of restate (!truth) p
  | .and p q => joined truth (of restate truth p) (of restate truth q)
  | .or p q => joined (!truth) (of restate truth p) (of restate truth q)

theorem holds_of {restate} {Y : Nat → K}
    (sound : ∀ {a b : Atom}, restate a = some b → (b.Holds x y ↔ a.Holds x Y))
    {f : Formula} {truth c} (h : of restate truth f = some c) :
    c.Holds x y ↔ (f.Holds x Y ↔ truth) := by
  have compares {a b strict c} (h : comparison restate a b strict = some c) : c.Holds x y ↔
      if strict then a.value x Y < b.value x Y else a.value x Y ≤ b.value x Y := by
    simp only [comparison, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨level, found, own, restated, rfl⟩ := h
    rw [Holds, sound restated, Atom.Holds, Linear.value_difference found]; clear sound; grind
  have joins {all p q c} (h : joined all p q = some c) : ∃ a b, p = some a ∧ q = some b ∧
      (c.Holds x y ↔ if all then a.Holds x y ∧ b.Holds x y else a.Holds x y ∨ b.Holds x y) := by
    simp only [joined, Option.bind_eq_some_iff, Option.map_eq_some_iff] at h
    obtain ⟨a, ha, b, hb, rfl⟩ := h
    exact ⟨a, b, ha, hb, by cases all <;> simp [Holds]⟩
  clear sound
  induction f generalizing truth c <;> simp only [of] at h <;> simp only [Formula.Holds]
  case truth value =>
    cases h; clear compares joins; simp [Holds, Atom.Holds, Linear.value]; grind
  case le | lt => split at h <;> rw [compares h] <;> clear compares joins <;> grind
  case eq =>
    obtain ⟨a, b, ha, hb, e⟩ := joins h
    rw [e, compares ha, compares hb]; clear compares joins e; cases truth <;> simp <;> grind
  case not ih => exact (ih h).trans (by cases truth <;> simp)
  case and first second | or first second =>
    obtain ⟨a, b, ha, hb, e⟩ := joins h
    have := first ha; have := second hb; clear compares joins first second
    cases truth <;> grind

/-- The inequalities that lie within no `or`. Every disjunct has them. -/
def shared (later : List Atom) : Condition → List Atom
  | atom a => a :: later
  | and p q => p.shared (q.shared later)
  | or .. => later
theorem holds_shared {c : Condition} {later} (h : c.Holds x y) (rest : ∀ a ∈ later, a.Holds x y) :
    ∀ a ∈ c.shared later, a.Holds x y := by
  induction c generalizing later with
  | atom a => exact List.forall_mem_cons.2 ⟨h, rest⟩
  | and p q first second => exact first h.1 (second h.2 rest)
  | or => exact rest

/-- How many disjuncts there are. -/
def count : Condition → Nat
  | atom _ => 1
  | and p q => p.count * q.count
  | or p q => p.count + q.count
/-- The disjuncts, without the shared inequalities unless it lies `within` an `or`. -/
def disjuncts (within : Bool) : Condition → List (List Atom)
  | atom a => [if within then [a] else []]
  | and p q => let later := q.disjuncts within
    (p.disjuncts within).flatMap fun own => later.map (own ++ ·)
  | or p q => p.disjuncts true ++ q.disjuncts true
theorem holds_disjunct {c : Condition} (within) (h : c.Holds x y) :
    ∃ own ∈ c.disjuncts within, ∀ a ∈ own, a.Holds x y := by
  induction c generalizing within with
  | atom a => exact ⟨_, List.mem_singleton_self _, by cases within <;> simp; exact h⟩
  | and p q first second =>
    obtain ⟨a, ha, holds⟩ := first within h.1; obtain ⟨b, hb, holds'⟩ := second within h.2
    exact ⟨a ++ b, List.mem_flatMap.2 ⟨a, ha, List.mem_map_of_mem hb⟩,
      List.forall_mem_append.2 ⟨holds, holds'⟩⟩
  | or p q first second =>
    rcases h with h | h
    · exact (first true h).imp fun _ => .imp_left (List.mem_append_left _)
    · exact (second true h).imp fun _ => .imp_left (List.mem_append_right _)

/-- Whether it holds at this input, for all outputs that meet the `known` inequalities. -/
def isMet (input : Array Rat) (known : List Atom) : Condition → Bool
  | atom a => if a.level.outputs.isEmpty
    then a.admits (a.level.inputs.foldr (fun t rest => t.2 * input.nth t.1 + rest) a.level.bias)
    else a.followsFrom known
  | and p q => p.isMet input known && q.isMet input known
  | or p q => p.isMet input known || q.isMet input known
theorem isMet_sound {c : Condition} {input known} (h : c.isMet input known)
    (all : ∀ a ∈ known, a.Holds (vector input) y) : c.Holds (vector input) y := by
  induction c <;> simp only [isMet, Bool.and_eq_true, Bool.or_eq_true] at h
  case atom a =>
    split at h
    · have value (w : Weights) : (⟦w.foldr (fun t rest => t.2 * input.nth t.1 + rest)
          a.level.bias⟧ : K) = w.value (vector input) + 0 + ⟦a.level.bias⟧ := by
        clear all h; induction w <;> simp_all <;> grind
      rw [Atom.admits_iff (K := K), value] at h
      simpa only [Holds, Atom.Holds, Linear.value, List.isEmpty_iff.1 ‹_›, Weights.value_nil]
    · exact Atom.followsFrom_sound h all
  case and first second | or first second => exact h.imp first second
end Condition

end Hullproof.Vnnlib
