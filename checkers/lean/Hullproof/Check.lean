import Hullproof.Algebra.Sum
/-! A check either rejects, or returns a proof of what it tested. -/
namespace Hullproof

abbrev Check := Except String
/-- A test of `P`. The proof in its result is erased when the program is compiled. -/
notation:max "Test " P:max => Check (PLift P)

@[macro_inline] def need (P : Prop) [Decidable P] (otherwise : String) : Test P :=
  if h : P then .ok ⟨h⟩ else .error otherwise
/-- A condition of the format on which no proof rests. -/
@[macro_inline] def require (condition : Bool) (otherwise : String) : Check Unit :=
  if condition then .ok () else .error otherwise
@[macro_inline] def within {α} (place : String) (check : Check α) : Check α :=
  match check with | .ok a => .ok a | .error e => .error (place ++ ": " ++ e)
def proved {P : Prop} (h : P) : Test P := .ok ⟨h⟩

/-- A loop over 0, …, `n` − 1 with the invariant `P`. -/
@[specialize] def loop {σ : Type} (n : Nat) (P : Nat → σ → Prop) (start : { s // P 0 s })
    (step : ∀ i, i < n → { s // P i s } → Check { s // P (i + 1) s }) : Check { s // P n s } :=
  go n 0 (by omega) start
where @[specialize] go : ∀ left i, i + left = n → { s // P i s } → Check { s // P n s }
  | 0, i, h, s => .ok ⟨s.1, h ▸ s.2⟩
  | left + 1, i, h, s => match step i (by omega) s with
    | .ok s => go left (i + 1) (by omega) s
    | .error e => .error e

@[inline] def each (n : Nat) {P : Nat → Prop} (test : ∀ i, i < n → Test (P i)) :
    Test (∀ i < n, P i) := do
  let ⟨_, h⟩ ← loop n (fun k (_ : Unit) => ∀ i < k, P i) ⟨(), nofun⟩ fun k hk ⟨_, before⟩ => do
    let ⟨h⟩ ← test k hk
    return ⟨(), fun i hi => (Nat.lt_succ_iff_lt_or_eq.1 hi).elim (before i) (· ▸ h)⟩
  proved h
@[inline] def eachOf {α : Type} [Inhabited α] (list : List α) {P : α → Prop}
    (test : ∀ a, Test (P a)) : Test (∀ a ∈ list, P a) := do
  let array := list.toArray
  let ⟨h⟩ ← each array.size fun i _ => test (array.nth i)
  proved fun a ha => by
    obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem ha
    simpa [nth_eq, array, hi] using h i hi
/-- A table whose entry `i` has the property `P i`. -/
@[inline] def collect {α : Type} [Inhabited α] (n : Nat) {P : Nat → α → Prop}
    (make : ∀ i, i < n → Check { a // P i a }) :
    Check { a : Array α // a.size = n ∧ ∀ i < n, P i (a.nth i) } :=
  loop n (fun k (a : Array α) => a.size = k ∧ ∀ i < k, P i (a.nth i)) ⟨#[], rfl, nofun⟩
    fun k hk ⟨a, before⟩ => do
      let ⟨x, h⟩ ← make k hk
      return ⟨a.push x, by simp only [nth_push]; grind⟩

def increases : List Nat → Bool
  | a :: b :: rest => a < b && increases (b :: rest)
  | _ => true
theorem pairwise_of_increases : ∀ {list : List Nat}, increases list → list.Pairwise (· < ·)
  | [], _ | [_], _ => by simp
  | a :: b :: rest, h => by
    simp only [increases, Bool.and_eq_true, decide_eq_true_eq] at h
    have := pairwise_of_increases h.2
    simp only [List.pairwise_cons] at *; grind
def isDistinct (list : List Nat) : Bool := increases list || increases list.mergeSort
def noneTwice (list : List Nat) (otherwise : String) : Test list.Nodup := do
  let ⟨h⟩ ← need (isDistinct list) otherwise
  proved <| (Bool.or_eq_true_iff.1 h).elim (fun h => (pairwise_of_increases h).imp Nat.ne_of_lt)
    fun h => (List.mergeSort_perm ..).nodup ((pairwise_of_increases h).imp Nat.ne_of_lt)

/-- The least of `f` on a list that is not empty. -/
@[specialize] def least {α} (list : List α) (f : α → Rat) : { m : Rat // ∀ a ∈ list, m ≤ f a } :=
  match list with
  | [] => ⟨0, nofun⟩
  | first :: rest => ⟨rest.foldl (fun m a => min m (f a)) (f first), by
    have all (m : Rat) : rest.foldl (fun m a => min m (f a)) m ≤ m ∧
        ∀ a ∈ rest, rest.foldl (fun m a => min m (f a)) m ≤ f a := by
      induction rest generalizing m with
      | nil => simp
      | cons b rest ih => have := ih (min m (f b)); simp only [List.foldl_cons]; grind
    grind⟩

end Hullproof
