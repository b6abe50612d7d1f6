import Hullproof.Algebra.Grid
import Hullproof.Words.Layout
/-! The shares of one node become its coefficients: one share, whose words are short enough to be
multiplied again. What rounding may change is charged to the total. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {n : Nat} {x : Nat → K}

/-- A linear form on its way to the input, in steps of the grid. -/
structure Pass where (total : Wide) (shares : List Share)
def Pass.value (pass : Pass) (z : Nat → Nat → K) : K :=
  ⟪pass.total.value⟫ + Hullproof.total pass.shares (·.value z)

namespace Share
/-- The nearest multiples of 2ᵉ. -/
def rescaled (s : Share) (e : Int) : Share :=
  if s.exponent = e then s
  else if s.exponent < e then let down := (e - s.exponent - 1).natAbs; s.map e (shiftNearest · down)
  else let factor := twoTo (s.exponent - e).natAbs; s.map e (factor * ·)
theorem rescaled_keeps (s : Share) (e) : (s.rescaled e).node = s.node ∧
    (s.rescaled e).exponent = e ∧ (s.rescaled e).units = s.units := by
  unfold rescaled; split
  · exact ⟨rfl, ‹_›, rfl⟩
  · split <;> exact ⟨rfl, rfl, rfl⟩

/-- No word overflows when it is moved up to the unit 2ᵉ. -/
abbrev MayRise (exponent : Int) (norm : Nat) (e : Int) : Prop :=
  exponent ≤ e ∨ exponent - e ≤ 31 ∧ norm ≤ 2147483648
theorem rescaled_exact {s : Share} {e} (room : MayRise s.exponent s.norm e) (h : ¬ s.exponent < e) :
    ⟦power e⟧ * (s.rescaled e).dot x = ⟦power s.exponent⟧ * s.dot x := by
  unfold rescaled; split
  · subst e; rfl
  rw [power_of_sum (show s.exponent = e + (s.exponent - e).natAbs by omega),
    Lean.Grind.Semiring.mul_assoc]
  congr 1; rw [dot_map, dot, mul_sum]; refine sum_ext fun k hk => ?_
  have ⟨factor, range⟩ := toInt_twoTo (s.exponent - e).natAbs (by omega)
  rw [← factor, ← Lean.Grind.Semiring.mul_assoc, ← ofInt_mul]; congr 2; clear factor
  generalize twoTo _ = f at *
  have := s.le_norm hk
  have := mul_between (a := f.toInt) (b := (s.words.at k).toInt) (2 ^ 31) (2 ^ 31) (by omega)
    (by omega)
  no_wrap

theorem rescaled_near {s : Share} {e} {ends : Ends} (tidy : s.Tidy n) (holds : ends.Holds n x)
    (h : s.exponent < e) :
    ⟦power (e - 1)⟧ * ⟪ends.minusReach.value⟫ + ⟦power e⟧ * (s.rescaled e).dot x ≤
      ⟦power s.exponent⟧ * s.dot x := by
  rw [rescaled, if_neg (by omega), if_pos h, dot_map]
  have half :=
    power_of_sum (K := K) (show e - 1 = s.exponent + (e - s.exponent - 1).natAbs by omega)
  have whole := power_of_sum (K := K) (show e = e - 1 + (1 : Nat) by omega)
  generalize (e - s.exponent - 1).natAbs = d at *
  have near := (Near.sum fun k hk => (near_shiftNearest (K := K) (s.words.at k) d).mul
    (holds.small _ (tidy.inside k hk))).2
  have once : (∑ k < s.size, (ends.reach (s.units.nth k) : K)) ≤ sum n ends.reach :=
    sum_le_of_injective s.units.nth (fun j _ => ends.reach_nonneg j)
      (fun k hk _ => ⟨tidy.inside k hk, rfl⟩) fun i hi k hk _ _ => tidy.distinct i hi k hk
  simp only [Lean.Grind.Semiring.mul_assoc, ← mul_sum] at near
  have near := mul_le_mul (power_nonneg K s.exponent) near
  have once := mul_le_mul (power_nonneg K (e - 1)) once
  rw [show (2 : Int) ^ 1 = 1 + 1 from rfl, ofInt_add, ofInt_one] at whole
  rw [holds.total, whole, dot]; rw [half] at once ⊢; clear half whole holds tidy h; grind
end Share

/-- A node's coefficients, and the total once their rounding is paid for. -/
structure Gathered where (total : Wide) (form : Share)
def Gathered.IsOf (found : Gathered) (v n : Nat) (ends : Ends) (before : Pass) : Prop :=
  found.form.node = v ∧ found.form.Inside n ∧ ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K),
    ends.Holds n (z v) → ⟪found.total.value⟫ + found.form.value z ≤ before.value z

/-- The usual case, of one share. The unit is at least 2 to the power `least`. -/
def gatherOne (L : @& Layout n) (ends : @& Ends) (least : Int) (total : Wide) (s : Share) :
    Check { found : Gathered // found.IsOf s.node n ends ⟨total, [s]⟩ } := do
  let ⟨t, same, tidy⟩ ← s.tidy L
  let norm := t.norm
  if zero : norm = 0 then
    return ⟨⟨total, .empty t.node (max least (-60))⟩, same.node, nofun, fun K _ z _ => by
      simp only [Pass.value, total_cons, total_nil, ← same.value]
      simp only [Share.value, Share.dot_of_norm zero, Share.dot_empty]; grind⟩
  let e := max (t.exponent + bitLength norm - 30) least
  let ⟨room⟩ ← need (Share.MayRise t.exponent norm e) tooLarge
  have ⟨node, exponent, units⟩ := t.rescaled_keeps e
  return ⟨⟨if t.exponent < e then total.addScaled ends.minusReach (e - 1) else total, t.rescaled e⟩,
    node.trans same.node, by simpa only [Share.Inside, Share.size, units] using tidy.inside,
    fun K _ z holds => by
      simp only [Pass.value, total_cons, total_nil, ← same.value]
      simp only [Share.value, node, exponent, same.node]; split
      · have := t.rescaled_near tidy holds ‹_›
        have := total.addScaled_le K ends.minusReach (e - 1)
        clear_value e; clear room node exponent units; grind
      · rw [t.rescaled_exact room ‹_›, Lean.Grind.Semiring.add_zero]; exact Std.le_refl _⟩

/-- The shares that are not 0, each with no unit twice. -/
def tidyAll (L : Layout n) (v : Nat) :
    (shares : List Share) → Check { found : List { s : Share // s.node = v ∧ s.Tidy n } //
      ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K),
      total found (·.1.value z) = total shares (·.value z) }
  | [] => return ⟨[], fun _ _ _ => rfl⟩
  | s :: rest => do
    let ⟨others, h⟩ ← tidyAll L v rest
    let ⟨t, same, tidy⟩ ← s.tidy L
    let ⟨node⟩ ← need (t.node = v) "a share is of another node"
    if zero : t.norm = 0 then return ⟨others, fun K _ z => by
      rw [total_cons, h, ← same.value, Share.value, Share.dot_of_norm zero]; grind⟩
    return ⟨⟨t, node, tidy⟩ :: others, fun K _ z => by simp only [total_cons, h, same.value]⟩

/-- The rounded shares in a row, and how many have been rounded. -/
def rescaleAll (ends : Ends) (v : Nat) (e : Int) :
    (shares : List { s : Share // s.node = v ∧ s.Tidy n }) → Check { found : Share × Nat //
      found.1.node = v ∧ found.1.exponent = e ∧ ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K),
      ends.Holds n (z v) → ⟦power (e - 1)⟧ * (⟪found.2⟫ * ⟪ends.minusReach.value⟫) +
        ⟦power e⟧ * found.1.dot (z v) ≤ total shares (·.1.value z) }
  | [] => return ⟨(.empty v e, 0), rfl, rfl, fun K _ z _ => by simp; grind⟩
  | ⟨s, node, tidy⟩ :: rest => do
    let ⟨(others, count), first, second, h⟩ ← rescaleAll ends v e rest
    let ⟨room⟩ ← need (Share.MayRise s.exponent s.norm e) tooLarge
    return ⟨(others.append (s.rescaled e), if s.exponent < e then count + 1 else count), first,
      second, fun K _ z holds => by
        have before := h K z holds; clear h
        simp only [total_cons, Share.dot_append] at before ⊢; rw [Share.value, node]; split
        · have := s.rescaled_near tidy holds ‹_›
          simp only [Int.natCast_add, Int.cast_ofNat_Int, ofInt_add, ofInt_one]
          clear room first second; grind
        · have := s.rescaled_exact (x := z v) room ‹_›; clear room first second; grind⟩

def gatherAll (L : Layout n) (ends : Ends) (v : Nat) (least : Int) (pass : Pass) :
    Check { found : Gathered // found.IsOf v n ends pass } := do
  let ⟨shares, same⟩ ← tidyAll L v pass.shares
  let spare : Int := bitLength (shares.length - 1) - 30
  let e := shares.foldl (fun e s => max e (s.1.exponent + bitLength s.1.norm + spare))
    (if shares.isEmpty then max least (-60) else least)
  let ⟨(all, count), node, exponent, h⟩ ← rescaleAll ends v e shares
  let ⟨form, equal, tidy⟩ ← all.tidy L
  let charge := ends.minusReach.times count
  return ⟨⟨pass.total.addScaled charge (e - 1), form⟩, equal.node.trans node, tidy.inside,
    fun K _ z holds => by
      have first := h K z holds; have second := pass.total.addScaled_le K charge (e - 1)
      simp only [charge, Wide.value_times, ofInt_mul] at node exponent first second ⊢
      rw [Pass.value, ← same, equal.value, Share.value, node, exponent]
      clear_value e; clear h same node exponent; grind⟩

end Hullproof
