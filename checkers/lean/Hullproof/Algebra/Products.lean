import Hullproof.Algebra.Sum
/-! Sums of products of integers. Lean's `Int` allocates beyond 32 bits, so short products are added
in a machine word. -/
namespace Hullproof

abbrev HasRoom (short : Int64) : Prop := -4611686018427387904 ≤ short ∧ short ≤ 4611686018427387904
/-- Adds a · b to the sum `short` + `long`, and goes on with `next`. -/
@[always_inline, inline] def accumulate (a b : Int) (short : Int64) (long : Int)
    (next : Int64 → Int → Int) : Int :=
  if b = 0 then next short long
  else if -2147483647 ≤ a ∧ a ≤ 2147483647 ∧ -2147483647 ≤ b ∧ b ≤ 2147483647 then
    let sum := short + Int64.ofInt a * Int64.ofInt b
    if HasRoom sum then next sum long else next 0 (sum.toInt + long)
  else next short (long + a * b)

theorem accumulate_spec (a b : Int) {short : Int64} (long : Int) (room : HasRoom short) (next) :
    ∃ short' long', HasRoom short' ∧ accumulate a b short long next = next short' long' ∧
      short'.toInt + long' = short.toInt + long + a * b := by
  unfold accumulate; split
  · exact ⟨_, _, room, rfl, by simp [*]⟩
  split
  · have product : (a * b).natAbs ≤ 2147483647 * 2147483647 :=
      Int.natAbs_mul a b ▸ Nat.mul_le_mul (by omega) (by omega)
    have bounds : -4611686018427387904 ≤ short.toInt ∧ short.toInt ≤ 4611686018427387904 :=
      ⟨Int64.le_iff_toInt_le.1 room.1, Int64.le_iff_toInt_le.1 room.2⟩
    have exact : (short + Int64.ofInt a * Int64.ofInt b).toInt = short.toInt + a * b := by
      rw [← Int64.ofInt_mul]
      conv => lhs; rw [← Int64.ofInt_toInt short, ← Int64.ofInt_add]
      exact Int64.toInt_ofInt_of_le (by omega) (by omega)
    simp only; split
    · exact ⟨_, _, ‹_›, rfl, by omega⟩
    · exact ⟨0, _, by decide, rfl, by rw [exact, Int64.toInt_zero]; omega⟩
  · exact ⟨_, _, room, rfl, by omega⟩

@[inline] def products (n : Nat) (f g : Nat → Int) : Int := go n 0 0
where @[specialize] go : Nat → Int64 → Int → Int
  | 0, short, long => short.toInt + long
  | j + 1, short, long => accumulate (f j) (g j) short long (go j)

theorem products_eq (n f g) : products n f g = ∑ j < n, f j * g j := by
  have all (short long) (room : HasRoom short) :
      products.go f g n short long = short.toInt + long + ∑ j < n, f j * g j := by
    induction n generalizing short long with
    | zero => simp [products.go]
    | succ n ih =>
      obtain ⟨short', long', room', next, value⟩ :=
        accumulate_spec (f n) (g n) long room (products.go f g n)
      rw [products.go, next, ih _ _ room', sum_succ]; omega
  simpa [products] using all 0 0 (by decide)

end Hullproof
