import Hullproof.Grid.Rule
/-! Slopes, in units of 2⁻³⁰, and the changes of a form at one node, in words. -/
namespace Hullproof
set_option compiler.extract_closed false

/-- ⌊2³⁰ · `part` / `whole`⌋, for 0 ≤ `part` ≤ `whole`. An estimate from the leading bits is off by
at most one. -/
def fractionOf (part whole : Int64) : Int64 :=
  let s := whole.toUInt64.log2.toNat - 32
  let guess := shiftDown part s * 536870912 / shiftDown whole (s + 1)
  let guess := if s = 0 then (part.toUInt64 * 1073741824 / whole.toUInt64).toInt64 else guess
  if isLess 1073741824 part guess whole then guess - 1
  else if isLess 1073741824 part (guess + 1) whole then guess else guess + 1

/-- From one of `Choices.digits`. -/
@[always_inline, inline] def givenSlope (digit : Nat) : Int64 := .ofNat (digit - 1) * 16777216

/-- By place: whether the amount is added, and the amount in units of 2ᵉ. Empty if there are
none. -/
abbrev ChangeTable := Array (Option (Bool × Word))
def Choices.changesAt (choices : @& Choices) (n v : Nat) (e : Int) : ChangeTable :=
  choices.changes.foldl (init := #[]) fun all (u, i, adds, amount) =>
    if u = v then (if all.size = 0 then .replicate n none else all).setIfInBounds i
      (some (adds, .of (.ofInt (scaledDown amount (-30 - e))))) else all
@[always_inline, inline] def ChangeTable.apply (changes : ChangeTable) (i : Nat) (d : Int64) :
    Int64 :=
  if h : i < changes.size then
    match changes[i] with
    | some (adds, amount) => amount.get + if adds then d else 0
    | none => d
  else d

/-- What the `n` inputs pass on to the region's shape, of coefficients `c` in units of 2ᵉ. -/
def Choices.toShape (choices : Choices) (n : Nat) (e : Int) (c : Vec) : Vec :=
  let given := choices.digits n 0; let changes := choices.changesAt n 0 e
  ⟨table n fun j =>
    let slope := if given.nth j = 0 then 1073741824 else givenSlope (given.nth j)
    let d := changes.apply j ((Int64.ofInt (c.integers.nth j) * slope) >>> 30)
    (max (-2147483647) (min 2147483647 d)).toInt, c.scale⟩

/-- The same form, in which each of these units comes, if only with the coefficient 0. -/
def Share.including (c : Share) {n} (inside : c.Inside n) (units : List Nat) :
    { s : Share // s.Equals c ∧ s.Inside n } :=
  let comes := c.units.foldl (·.setIfInBounds · true) (.replicate n false : Array Bool)
  let missing := (units.eraseReps.filter fun i => i < n && !comes.nth i).toArray
  ⟨c.append ⟨0, 0, missing, .zeros missing.size, by simp [Words.zeros]⟩, ⟨rfl, rfl, fun K _ x => by
    rw [dot_append, show dot ⟨0, 0, missing, _, _⟩ x = 0 from sum_eq_zero fun k _ => by
      simp [Words.at, Words.zeros, Lean.Grind.Semiring.zero_mul], Lean.Grind.Semiring.add_zero]⟩,
    fun k hk => by
      rcases Array.mem_append.1 (nth_mem hk) with old | new
      · obtain ⟨i, hi, same⟩ := Array.mem_iff_getElem.1 old
        exact same ▸ by simpa [nth_eq, hi] using inside i hi
      · exact of_decide_eq_true
          (Bool.and_eq_true_iff.1 (List.mem_filter.1 (List.mem_toArray.1 new)).2).1⟩

end Hullproof
