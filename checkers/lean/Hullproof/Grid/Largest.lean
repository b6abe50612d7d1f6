import Hullproof.Grid.Slopes
import Hullproof.Operations.Largest
/-! A largest node on the grid. -/
namespace Hullproof.Largest
set_option compiler.extract_closed false
open Classical
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}
  {n v source : Nat} {windows : Array (Array Nat)}

theorem ofInt_maxOf (f : Nat → Int64) :
    (⟪(maxOf n f).toInt⟫ : K) = maxOf n fun k => ⟪(f k).toInt⟫ := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [maxOf_succ, maxOf_succ, ← ih]; simp only [Int64.le_iff_toInt_le]; split
    · rw [if_pos (ofInt_le K ‹_›)]
    · exact (if_neg fun le => ‹¬ _› (Rat.intCast_le_intCast.1 (le_of_cast le))).symm

/-- A window's value is that of one of its members, and no other is larger. -/
theorem At.wins (site : At g v source windows) (w : Run g p) (bits) {i} (hi : i < g.width v) {j}
    (hj : j < (windows.nth i).size) :
    w.steps bits source ((windows.nth i).nth j) ≤ w.steps bits v i :=
  mul_le_mul (power_nonneg ..) (site.run w hi ▸
    le_maxOf (fun k => w.z source ((windows.nth i).nth k)) j hj)

def heldBounds (site : At g v source windows) (bits : Nat) (b : Branch S) :
    Check (FirstHeld S bits v) := do
  let ⟨t, h⟩ ← b.heldAt bits source
  return .exact site.inside site.unrounded
      (.table (g.width v) fun i => over windows i t.ends.lower.at)
      (.table (g.width v) fun i => over windows i t.ends.upper.at) #[] fun w hw i hi => by
    have inside {k} (hk) := (h w hw).ends.inside _ (site.member (k := k) hi hk)
    simp only [Words.at_table, hi, if_true, over, ofInt_maxOf]; constructor
    · obtain ⟨k, hk, same⟩ := maxOf_mem (K := w.K) (fun k =>
        ⟪(t.ends.lower.at ((windows.nth i).nth k)).toInt⟫) (site.pos hi)
      exact same ▸ Std.le_trans (inside hk).1 (site.wins w bits hi hk)
    · obtain ⟨k, _, hk, (same : w.z v i = _)⟩ := (kept site b i).2 hi w hw
      rw [Run.steps, same]
      exact Std.le_trans (inside hk).2
        (le_maxOf (K := w.K) (fun k => ⟪(t.ends.upper.at ((windows.nth i).nth k)).toInt⟫) k hk)

/-- What each member passes on, before any change. `given` has their digits. -/
@[inline] def passed (n : Nat) (lower upper : Nat → Int64) (given : Nat → Nat) (kept : List Nat)
    (c : Int64) : Words :=
  let floor := maxOf n lower
  let top := kept.foldl (fun best k => if upper best < upper k then k else best) (kept.headD 0)
  let second := kept.foldl (fun most k => if k ≠ top ∧ most < upper k then upper k else most) floor
  let middle := kept.foldl (fun most k => max most (lower k + upper k)) (lower top + upper top)
  let lead := upper top - floor
  let weight k := let behind := middle - (lower k + upper k)
    if 0 < lead ∧ behind ≤ lead / 8 then lead - 8 * behind else 0
  let whole := if c < 0 then 0 else kept.foldl (fun sum k => sum + (weight k).toUInt64.toNat) 0
  .table n fun k => if c = 0 ∨ k ∉ kept then 0 else
    let slope : Int64 := if kept.tail.isEmpty then 1073741824
      else if given k ≠ 0 then givenSlope (given k)
      else if c < 0 then
        (if second < upper k then fractionOf (upper k - second) (upper k - lower k) else 0)
      else if weight k = 0 then 0
      else if whole / 2147483648 < 2147483648 then fractionOf (weight k) (.ofNat whole)
      else .ofNat ((weight k).toUInt64.toNat * 1073741824 / whole)
    (c * slope) >>> 30

/-- Adds a lower bound of c · z − Σ d · t, where z is the largest t, and a kept one is z. -/
@[inline] def addRest (sum : Wide) (n : Nat) (lower upper : Nat → Int64) (d : Nat → Int)
    (kept : List Nat) (c : Int) : Wide :=
  let floor := maxOf n lower; let onValue := c - ∑ j < n, max (d j) 0
  let base := n.fold (fun j _ sum => if d j < 0 then sum.addMultiple (-d j) (lower j) else sum) sum
  let ifWins k := let factor := onValue - min (d k) 0
    (base.addMultiple factor (if factor < 0 ∧ floor ≤ upper k then upper k else floor)).addMultiple
      (min (d k) 0) (lower k)
  kept.tail.foldl (fun least k => least.lesser (ifWins k)) (ifWins (kept.headD 0))
theorem addRest_le (sum : Wide) {lower upper : Nat → Int64} {d : Nat → Int} {kept : List Nat}
    {c : Int} {t : Nat → K} {k} (member : k ∈ kept) (hk : k < n) (wins : ∀ j < n, t j ≤ t k)
    (inside : ∀ j < n, ⟪(lower j).toInt⟫ ≤ t j ∧ t j ≤ ⟪(upper j).toInt⟫) :
    ⟪(addRest sum n lower upper d kept c).value⟫ ≤
      ⟪sum.value⟫ + (⟪c⟫ * t k - ∑ j < n, ⟪d j⟫ * t j) := by
  have least (f : Nat → Wide) : (kept.tail.foldl (fun least k =>
      least.lesser (f k)) (f (kept.headD 0))).value ≤ (f k).value := by
    have all (rest : List Nat) (start : Wide) :
        let found := rest.foldl (fun least k => least.lesser (f k)) start
        found.value ≤ start.value ∧ ∀ k ∈ rest, found.value ≤ (f k).value := by
      induction rest generalizing start with
      | nil => simp
      | cons a rest ih =>
        have := ih (start.lesser (f a)); simp only [Wide.value_lesser] at this
        simp only [List.foldl_cons, List.forall_mem_cons]; exact ⟨by omega, by omega, this.2⟩
    cases member with
    | head => exact (all ..).1
    | tail _ member => exact (all ..).2 k member
  refine Std.le_trans (ofInt_le K (least _)) ?_; clear least
  have others := rest_le (plus := fun j => ⟪max (d j) 0⟫) (minus := fun j => ⟪min (d j) 0⟫) ⟪c⟫ hk
    wins (fun j hj => (inside j hj).1)
    fun j => ⟨ofInt_nonneg K (by omega), ofInt_nonpos K (by omega)⟩
  simp only [← ofInt_add, show ∀ j, max (d j) 0 + min (d j) 0 = d j by omega] at others
  have base := Wide.value_fold (K := K) (n := n)
    (term := fun j => -(⟪min (d j) 0⟫ * ⟪(lower j).toInt⟫))
    (step := fun j sum => if d j < 0 then sum.addMultiple (-d j) (lower j) else sum) sum
    fun j _ sum => by
      rw [← ofInt_mul, ← ofInt_neg, ← ofInt_add]; refine ofInt_le K ?_; split
      · rw [Wide.value_addMultiple, Int.min_eq_left (by omega), Int.neg_mul]; omega
      · rw [Int.min_eq_right (by omega)]; omega
  have atEnd (factor : Int) : ⟪factor⟫ * ⟪(if factor < 0 ∧ maxOf n lower ≤ upper k then upper k
      else maxOf n lower).toInt⟫ ≤ ⟪factor⟫ * t k := by
    by_cases sign : factor < 0
    · have high := mul_le_mul (ofInt_nonneg K (show 0 ≤ -factor by omega))
        (Std.le_trans (inside k hk).2 (ofInt_le K
          (b := (if factor < 0 ∧ maxOf n lower ≤ upper k then upper k else maxOf n lower).toInt)
          (by simp only [Int64.le_iff_toInt_le]; split <;> omega)))
      rw [ofInt_neg] at high
      generalize (if factor < 0 ∧ maxOf n lower ≤ upper k then upper k else maxOf n lower).toInt =
        s at *
      clear others base wins inside; grind
    · obtain ⟨j, hj, same⟩ := maxOf_mem (K := K) (fun j => ⟪(lower j).toInt⟫) (show 0 < n by omega)
      rw [if_neg (sign ·.1), ofInt_maxOf, same]
      exact mul_le_mul (ofInt_nonneg K (by omega)) (Std.le_trans (inside j hj).1 (wins j hj))
  have own := atEnd (c - (∑ j < n, max (d j) 0) - min (d k) 0)
  simp only [Wide.value_addMultiple]
  generalize (if c - (∑ j < n, max (d j) 0) - min (d k) 0 < 0 ∧ maxOf n lower ≤ upper k then upper k
    else maxOf n lower).toInt = s at own ⊢
  rw [sum_neg] at base; simp only [ofInt_add, ofInt_mul, ofInt_sub, ofInt_sum] at own ⊢
  clear atEnd wins inside; grind

def hand (site : At g v source windows) (bits : Nat) (places : @& Array (Nat × Nat))
    (starts : @& Array Nat) (b : @& Branch S) (choices : @& Choices) (c : Share)
    (inside : c.Inside (g.width v)) (total : Wide) (others : List Share) :
    Check (Handed S bits v c total others) := do
  let ⟨t, holds⟩ ← b.heldAt bits source
  let given := choices.digits places.size v
  let changes := choices.changesAt places.size v c.exponent
  let ⟨s, same, inside⟩ : { s : Share // s.Equals c ∧ s.Inside (g.width v) } :=
    if changes.size = 0 then ⟨c, ⟨rfl, rfl, fun _ _ _ => rfl⟩, inside⟩
    else c.including inside
      ((choices.changes.filter (·.1 = v)).map (places.nth ·.2.1 |>.1)).mergeSort
  let ⟨⟨rest, share⟩, node, exponent, h⟩ ← loop s.size (fun count (found : Gathered) =>
      found.form.node = source ∧ found.form.exponent = s.exponent ∧ ∀ w, S w →
        ⟪found.total.value⟫ + found.form.dot (w.steps bits source) ≤
          ∑ k < count, ⟪(s.words.at k).toInt⟫ * w.steps bits v (s.units.nth k))
    ⟨⟨{}, .empty source s.exponent s.size⟩, rfl, rfl, fun _ _ => by simp; grind⟩
    fun k hk ⟨⟨sum, share⟩, node, exponent, before⟩ => do
      let i := s.units.nth k; let window := windows.nth i; let first := starts.nth i
      let lower := Words.table window.size (t.ends.lower.at <| window.nth ·)
      let upper := Words.table window.size (t.ends.upper.at <| window.nth ·)
      let keeps := kept site b i
      let plain :=
        passed window.size lower.at upper.at (given.nth <| first + ·) keeps (s.words.at k)
      let d := if changes.size = 0 then plain
        else Words.table window.size fun j => changes.apply (first + j) (plain.at j)
      let pushed count := Nat.fold count (init := share) fun j _ share =>
        if d.at j = 0 then share else share.push (window.nth j) (d.at j)
      have adds count : (pushed count).node = source ∧ (pushed count).exponent = s.exponent ∧
          ∀ (K : Type) [OrderedField K] (x : Nat → K), (pushed count).dot x =
          share.dot x + ∑ j < count, ⟪(d.at j).toInt⟫ * x (window.nth j) := by
        induction count with
        | zero => exact ⟨node, exponent, fun _ _ _ => (Lean.Grind.Semiring.add_zero _).symm⟩
        | succ j ih =>
          simp only [pushed, Nat.fold_succ, sum_succ, ← Lean.Grind.Semiring.add_assoc] at ih ⊢
          split <;> refine ⟨ih.1, ih.2.1, fun K _ x => ?_⟩ <;> rw [← ih.2.2]
          · simp [‹d.at j = 0›, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero]
          · exact Share.dot_push ..
      return ⟨⟨addRest sum window.size lower.at upper.at (d.at · |>.toInt) keeps
          (s.words.at k).toInt, pushed window.size⟩, (adds _).1, (adds _).2.1, fun w hw => by
        have hi := inside k hk
        obtain ⟨m, member, hm, (winner : w.z v i = _)⟩ := keeps.2 hi w hw
        have value : w.steps bits v i = w.steps bits source (window.nth m) :=
          congrArg (_ * ·) winner
        have rest := addRest_le (t := fun j => w.steps bits source (window.nth j))
          (lower := lower.at) (upper := upper.at) (d := (d.at · |>.toInt))
          (c := (s.words.at k).toInt) sum member hm (fun j hj => value ▸ site.wins w bits hi hj)
          fun j (hj : j < window.size) => by
            simpa only [lower, upper, Words.at_table, hj, if_true]
              using (holds w hw).ends.inside _ (site.member hi hj)
        have earlier := before w hw; dsimp only at earlier rest ⊢
        rw [(adds _).2.2, sum_succ, value]; generalize addRest _ _ _ _ _ _ _ = found at rest ⊢
        clear adds before holds inside same value winner node exponent member; clear_value pushed d
        grind⟩
  return ⟨⟨total.addScaled rest s.exponent, share :: others⟩, fun w hw => by
    have le := mul_le_mul (power_nonneg w.K s.exponent) (h w hw)
    have := total.addScaled_le w.K rest s.exponent
    rw [← Share.dot, same.dot] at le; dsimp only at le node exponent
    simp only [Pass.value, total_cons]; rw [Share.value, node, exponent, ← same.exponent]
    clear h holds inside same node exponent; grind⟩

def onGrid (site : At g v source windows) (bits : Nat) : GridRule g bits v :=
  let (places, starts) := (places windows, starts windows)
  ⟨heldBounds site bits, hand site bits places starts⟩

end Hullproof.Largest
