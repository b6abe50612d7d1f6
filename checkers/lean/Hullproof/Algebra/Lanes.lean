import Hullproof.Algebra.Sum
/-! Many integers side by side in one, each in a *lane* of `bits` binary places. An operation on a
long integer costs an allocation, whatever its length, so this adds, scales and rectifies hundreds
of them for the price of a few. A lane may be negative: it then borrows from the next. -/
namespace Hullproof.Lanes
variable {bits : Nat}

/-- The integer that holds `f start`, `f (start + 1)`, … -/
def joined (bits : Nat) (f : Nat → Int) (start : Nat) : Nat → Int
  | 0 => 0
  | n + 1 => f start + (2 ^ bits : Nat) * joined bits f (start + 1) n

theorem joined_congr {f g : Nat → Int} {start other n}
    (h : ∀ q < n, f (start + q) = g (other + q)) :
    joined bits f start n = joined bits g other n := by
  induction n generalizing start other with
  | zero => rfl
  | succ n ih =>
    rw [joined, joined, show f start = g other from h 0 (by omega), ih (other := other + 1)
      fun q hq => by simpa only [Nat.add_assoc, Nat.add_comm 1] using h (q + 1) (by omega)]
theorem joined_mix (a b : Int) (f g : Nat → Int) (start n) :
    a * joined bits f start n + b * joined bits g start n =
      joined bits (fun p => a * f p + b * g p) start n := by
  induction n generalizing start with
  | zero => simp [joined]
  | succ n ih => simp only [joined, ← ih]; generalize ((2 ^ bits : Nat) : Int) = base; grind
theorem joined_add (f g : Nat → Int) (start n) :
    joined bits f start n + joined bits g start n = joined bits (fun p => f p + g p) start n := by
  simpa using joined_mix 1 1 f g start n
theorem joined_const (a : Int) (start n) :
    joined bits (fun _ => a) start n = a * joined bits (fun _ => 1) 0 n := by
  rw [joined_congr (g := fun _ => a) (other := 0) fun _ _ => rfl]
  simpa using (joined_mix (bits := bits) a 0 (fun _ => 1) (fun _ => 0) 0 n).symm
theorem joined_append (f : Nat → Int) (start m n) : joined bits f start (m + n) =
    joined bits f start m + (2 ^ (bits * m) : Nat) * joined bits f (start + m) n := by
  induction m generalizing start with
  | zero => simp [joined]
  | succ m ih =>
    rw [Nat.add_right_comm, joined, joined, ih, Nat.mul_succ, Nat.pow_add, Int.natCast_mul,
      Nat.add_right_comm, Nat.add_assoc]
    generalize ((2 ^ bits : Nat) : Int) = base, ((2 ^ (bits * m) : Nat) : Int) = power; grind

/-- By halves, so that most operations are on short integers. -/
@[specialize] def pack (bits : Nat) (f : Nat → Int) (start n : Nat) : Int :=
  if n = 0 then 0 else if n = 1 then f start else
  let high := pack bits f (start + n / 2) (n - n / 2)
  let low := pack bits f start (n / 2)
  if high = 0 then low else low + high <<< (bits * (n / 2))
theorem pack_eq (f : Nat → Int) (start n) : pack bits f start n = joined bits f start n := by
  induction n using Nat.strongRecOn generalizing start with | ind n ih => ?_
  rw [pack]; split
  · simp [*, joined]
  split
  · simp [*, joined]
  conv => rhs; rw [show n = n / 2 + (n - n / 2) by omega, joined_append]
  simp only [ih (n / 2) (by omega), ih (n - n / 2) (by omega)]; split
  · simp [*]
  · simp [Int.shiftLeft_eq, Int.mul_comm]

/-! ## Lanes that do not borrow -/
def digits (bits : Nat) (f : Nat → Nat) (start : Nat) : Nat → Nat
  | 0 => 0
  | n + 1 => f start + 2 ^ bits * digits bits f (start + 1) n
theorem cast_digits (f : Nat → Nat) (start n) :
    (digits bits f start n : Int) = joined bits (f ·) start n := by
  induction n generalizing start <;> simp_all [digits, joined]
theorem digits_lt {f : Nat → Nat} (small : ∀ p, f p < 2 ^ bits) (start n) :
    digits bits f start n < 2 ^ (bits * n) := by
  induction n generalizing start with
  | zero => simp [digits]
  | succ n ih =>
    have := Nat.mul_le_mul_left (2 ^ bits) (ih (start + 1)); have := small start
    rw [digits, Nat.mul_succ, Nat.pow_add, Nat.mul_comm _ (2 ^ bits)]
    rw [Nat.mul_succ] at *; omega

theorem and_append {a c : Nat} (ha : a < 2 ^ bits) (hc : c < 2 ^ bits) (b d : Nat) :
    (a + 2 ^ bits * b) &&& (c + 2 ^ bits * d) = (a &&& c) + 2 ^ bits * (b &&& d) := by
  conv => lhs; rw [← Nat.mod_add_div (_ &&& _) (2 ^ bits)]
  simp [Nat.and_mod_two_pow, Nat.and_div_two_pow, Nat.add_mul_div_left _ _ (Nat.two_pow_pos bits),
    Nat.mod_eq_of_lt, Nat.div_eq_of_lt, ha, hc]
theorem and_digits {f g : Nat → Nat} (hf : ∀ p, f p < 2 ^ bits) (hg : ∀ p, g p < 2 ^ bits)
    (start n) : digits bits f start n &&& digits bits g start n =
      digits bits (fun p => f p &&& g p) start n := by
  induction n generalizing start <;> simp_all [digits, and_append]

theorem table_ext {α m} {f g : Nat → α} (h : ∀ j < m, f j = g j) : table m f = table m g :=
  congrArg Array.ofFn (funext fun j => h j j.2)

/-- Entry `m` has a 1 in each place of the first `m` lanes. -/
abbrev Masks (bits n : Nat) := { all : Array Nat // ∀ m ≤ n / 2, all.nth m = 2 ^ (bits * m) - 1 }
def Masks.of (bits n : Nat) : Masks bits n :=
  ⟨table (n / 2 + 1) fun m => 1 <<< (bits * m) - 1, fun m hm => by
    rw [nth_table _ (by omega), Nat.one_shiftLeft]⟩

/-- Parts `m` integers of `n` lanes into `n` vectors, and appends what `read` makes of each. So the
entries of one vector are allocated together, and later found in the cache together. -/
def unpack {α} (bits : Nat) (masks : Array Nat) (m : Nat) (read : Array Nat → α) (n : Nat)
    (xs : Array Nat) (found : Array α) : Array α :=
  if n = 0 then found else if n = 1 then found.push (read xs) else
  let mask := masks.nth (n / 2)
  let places := bits * (n / 2)
  let found := unpack bits masks m read (n / 2)
    (table m fun j => if xs.nth j = 0 then 0 else mask &&& xs.nth j) found
  unpack bits masks m read (n - n / 2) (table m fun j => xs.nth j >>> places) found
theorem unpack_eq {α most} (masks : Masks bits most) (m) (read : Array Nat → α)
    {f : Nat → Nat → Nat} (small : ∀ j < m, ∀ p, f p j < 2 ^ bits) (start) {n} (hn : n ≤ most)
    (found) : unpack bits masks.1 m read n (table m fun j => digits bits (f · j) start n) found =
      found ++ ((List.range' start n).map fun p => read (table m (f p))).toArray := by
  induction n using Nat.strongRecOn generalizing start found with | ind n ih => ?_
  rw [unpack]; split
  · simp [*]
  split
  · simp [*, digits]
  have halves : n / 2 + (n - n / 2) = n := by omega
  have parts (f : Nat → Nat) : digits bits f start n = digits bits f start (n / 2) +
      2 ^ (bits * (n / 2)) * digits bits f (start + n / 2) (n - n / 2) := Int.natCast_inj.1 <| by
    simp only [Int.natCast_add, Int.natCast_mul, cast_digits, ← joined_append, halves]
  have low (j) (hj : j < m) := digits_lt (small j hj) start (n / 2)
  simp only [show ∀ a x : Nat, (if x = 0 then 0 else a &&& x) = x &&& a by
    intro a x; split <;> simp [*, Nat.and_comm]]
  rw [table_ext (f := fun _ => _ &&& _) (g := fun j => digits bits (f · j) start (n / 2))
      fun j hj => by
        rw [nth_table _ hj, masks.2 _ (by omega), Nat.and_two_pow_sub_one_eq_mod, parts,
          Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt (low j hj)],
    table_ext (f := fun _ => _ >>> _)
      (g := fun j => digits bits (f · j) (start + n / 2) (n - n / 2)) fun j hj => by
        rw [nth_table _ hj, Nat.shiftRight_eq_div_pow, parts,
          Nat.add_mul_div_left _ _ (Nat.two_pow_pos _), Nat.div_eq_of_lt (low j hj), Nat.zero_add],
    ih _ (by omega) _ (by omega), ih _ (by omega) _ (by omega), Array.append_assoc]
  conv => rhs; rw [← halves, ← List.range'_append_1]
  simp only [List.map_append, List.append_toArray]

/-- Raised by 2^`top`, a lane has its highest place set just if it was not negative. `signs` has
those places. -/
def rectify (top : Nat) (signs x : Int) : Int :=
  let raised := (x + signs).toNat
  let kept := raised &&& signs.toNat
  (raised &&& (kept - kept >>> top) : Nat)
theorem rectify_eq {top} {f : Nat → Int} (small : ∀ p, (f p).natAbs < 2 ^ top) (start n) :
    rectify top (joined (top + 1) (fun _ => (2 ^ top : Nat)) start n) (joined (top + 1) f start n) =
      joined (top + 1) (fun p => max (f p) 0) start n := by
  let sign (p : Nat) : Nat := if 0 ≤ f p then 1 else 0
  let rest (p : Nat) : Nat := if 0 ≤ f p then (f p).toNat else (f p + (2 ^ top : Nat)).toNat
  have pos := Nat.two_pow_pos top
  have double : 2 ^ (top + 1) = 2 * 2 ^ top := Nat.pow_succ'
  have below (p) : rest p < 2 ^ top := by have := small p; simp only [rest]; split <;> omega
  have fits (p) : rest p + 2 ^ top * sign p < 2 ^ (top + 1) := by
    have := below p; simp only [sign]; split <;> omega
  have scaled (a : Nat) : digits (top + 1) (fun p => a * sign p) start n =
      a * digits (top + 1) sign start n := Int.natCast_inj.1 <| by
    simpa [cast_digits] using (joined_mix a 0 (sign ·) f start n).symm
  have raised : joined (top + 1) f start n + joined (top + 1) (fun _ => (2 ^ top : Nat)) start n =
      digits (top + 1) (fun p => rest p + 2 ^ top * sign p) start n := by
    rw [joined_add, cast_digits]
    congr 1; funext p; have := small p; simp only [rest, sign]; split <;> omega
  have kept (p) : (rest p + 2 ^ top * sign p) &&& 2 ^ top = 2 ^ top * sign p := by
    have := and_append (below p) pos (sign p) 1
    simp only [sign] at this ⊢; split at this <;> simp_all only [if_true, if_false] <;>
      simpa using this
  rw [rectify, raised, ← cast_digits fun _ => 2 ^ top]
  simp only [Int.toNat_natCast, and_digits fits (g := fun _ => 2 ^ top) (by omega), kept, scaled]
  rw [Nat.shiftRight_eq_div_pow, Nat.mul_div_cancel_left _ pos, ← Nat.sub_one_mul, ← scaled,
    and_digits fits (fun p => by simp only [sign]; split <;> omega), cast_digits]
  congr 1; funext p; have := below p
  simp only [sign, rest] at this ⊢; split <;> rename_i h <;> simp only [h, if_true] at this
  · rw [Nat.mul_one (_ - 1), Nat.and_two_pow_sub_one_eq_mod, Nat.add_mul_mod_self_left,
      Nat.mod_eq_of_lt this]; omega
  · simp; omega

end Hullproof.Lanes
