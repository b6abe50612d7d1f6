import Hullproof.Grid.Slopes
import Hullproof.Operations.Rectifier
/-! A rectifier on the grid. Slopes count in units of 2⁻³⁰. -/
namespace Hullproof.Rectifier
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}
  {v source : Nat}

theorem relu_mul {a : K} (pos : 0 ≤ a) (t : K) : relu (a * t) = a * relu t := by
  have := relu_cases (a * t)
  rcases relu_cases t with ⟨sign, e⟩ | ⟨sign, e⟩ <;> have := mul_le_mul pos sign <;> rw [e] <;>
    grind
theorem At.steps (site : At g v source) (w : Run g p) (bits i) (hi : i < g.width v) :
    w.steps bits v i = relu (w.steps bits source i) := by
  rw [Run.steps, site.run w i hi, ← relu_mul (power_nonneg ..)]; rfl

@[inline] def positivePart (x : Int64) : Int64 := if x < 0 then 0 else x
theorem ofInt_positivePart (x : Int64) : (⟪(positivePart x).toInt⟫ : K) = relu ⟪x.toInt⟫ := by
  have := relu_cases (⟪x.toInt⟫ : K)
  simp only [positivePart, Int64.lt_iff_toInt_lt, Int64.toInt_zero]; split
  · have := ofInt_nonpos K (Int.le_of_lt ‹_›); simp only [Int64.toInt_zero, ofInt_zero]; grind
  · have := ofInt_nonneg K (Int.not_lt.1 ‹_›); grind

/-- It keeps the slope for a negative coefficient. -/
def heldBounds (site : At g v source) (bits : Nat) (b : Branch S) : Check (FirstHeld S bits v) := do
  let ⟨t, h⟩ ← b.heldAt bits source
  let n := g.width v; let lower := t.ends.lower; let upper := t.ends.upper
  return .exact site.inside site.unrounded (.table n fun j => positivePart (lower.at j))
    (.table n fun j => positivePart (upper.at j))
    (.table n fun j => let l := lower.at j; let u := upper.at j
      if u ≤ 0 then 0 else if 0 ≤ l then 1073741824 else fractionOf u (u - l)) fun w hw j hj => by
    have := (h w hw).ends.inside j (site.same ▸ hj); have := relu_cases (w.steps bits source j)
    have := relu_cases (⟪(lower.at j).toInt⟫ : w.K); have := relu_cases (⟪(upper.at j).toInt⟫ : w.K)
    simp only [Words.at_table, n, hj, if_true, ofInt_positivePart, site.steps w bits j hj, lower,
      upper] at *
    clear h; grind

/-- Adds the least of c · max(0, t) − d · t from `l` to `u`. -/
def addRest (sum : Wide) (c d l u : Int64) : Wide :=
  if isWithin c 2305843009213693952 && isWithin d 2305843009213693952 then
    let atLower := if 0 ≤ l then c - d else -d; let atUpper := if 0 ≤ u then c - d else -d
    let isLower := isLess atLower l atUpper u
    let f := if isLower then atLower else atUpper; let s := if isLower then l else u
    if l ≤ 0 && 0 ≤ u && isLess 0 0 f s then sum else sum.addProduct f s
  else sum.addScaled { long := (leastRest c.toInt d.toInt l.toInt u.toInt).floor } 0
theorem addRest_le (sum : Wide) (c d : Int64) {l u : Int64} {t : K}
    (h : ⟪l.toInt⟫ ≤ t ∧ t ≤ ⟪u.toInt⟫) :
    ⟪(addRest sum c d l u).value⟫ ≤ ⟪sum.value⟫ + (⟪c.toInt⟫ * relu t - ⟪d.toInt⟫ * t) := by
  unfold addRest; split
  case isFalse =>
    have := Std.le_trans (cast_le K (Rat.floor_le _)) (leastRest_le c.toInt d.toInt h)
    refine Std.le_trans (sum.addScaled_le K _ 0) ?_
    simp only [power_zero, ofRat_one, Wide.value_long, ofInt] at this ⊢; clear h; grind
  rename_i short; simp only [Bool.and_eq_true, isWithin_iff, Int64.reduceToInt] at short
  let rest (s : Int) := (if 0 ≤ s then c.toInt - d.toInt else -d.toInt) * s
  have exact (s : Int64) : (if 0 ≤ s then c - d else -d).toInt * s.toInt = rest s.toInt := by
    simp only [rest, Int64.le_iff_toInt_le, Int64.toInt_zero]; congr 1; split <;> no_wrap
  have enough {least : Int} (lower : least ≤ rest l.toInt) (upper : least ≤ rest u.toInt)
        (zero : l.toInt ≤ 0 → 0 ≤ u.toInt → least ≤ 0) :
        ⟪least⟫ ≤ ⟪c.toInt⟫ * relu t - ⟪d.toInt⟫ * t := le_rest h fun a ha => by
      have cast (s : Int) (le : least ≤ rest s) : (least : Rat) ≤
          if 0 ≤ (s : Rat) then ((c.toInt : Rat) - d.toInt) * s else -(d.toInt * s) := by
        have := Rat.intCast_le_intCast.2 le; simp only [Rat.intCast_nonneg, rest] at this ⊢
        split <;> simp_all [Rat.neg_mul]
      rcases ha with rfl | rfl | ⟨rfl, low, high⟩
      · exact cast _ lower
      · exact cast _ upper
      · exact cast 0
          (by simpa [rest] using zero (Rat.intCast_nonpos.1 low) (Rat.intCast_nonneg.1 high))
  have atLower := exact l; have atUpper := exact u; clear exact short h; dsimp only
  generalize (if 0 ≤ l then c - d else -d) = a, (if 0 ≤ u then c - d else -d) = b at *
  have least : ∀ f s, f = (if isLess a l b u then a else b) →
      s = (if isLess a l b u then l else u) →
      f.toInt * s.toInt = min (rest l.toInt) (rest u.toInt) := by
    rintro _ _ rfl rfl; simp only [isLess_iff]; split <;> omega
  have least := least _ _ rfl rfl
  generalize (if isLess a l b u then a else b) = f, (if isLess a l b u then l else u) = s at *
  simp only [Bool.and_eq_true, decide_eq_true_eq, isLess_iff, Int64.le_iff_toInt_le,
    Int64.toInt_zero]
  split
  · have := enough (least := 0) (by omega) (by omega) (by omega)
    rw [ofInt_zero] at this; clear enough least atLower atUpper; grind
  · have := enough (least := f.toInt * s.toInt) (by omega) (by omega) (by omega)
    rw [Wide.value_addProduct, ofInt_add]; exact (Lean.Grind.OrderedAdd.add_le_right_iff _).1 this

/-- The usual cases, in which the least is 0. -/
@[always_inline, inline] def hasNoRest (c d l u : Int64) : Bool :=
  0 ≤ l && c = d || u ≤ 0 && d = 0 || 0 ≤ d && d ≤ c && l ≤ 0 && 0 ≤ u
theorem rest_nonneg {c d l u : Int64} {t : K} (usual : hasNoRest c d l u)
    (h : ⟪l.toInt⟫ ≤ t ∧ t ≤ ⟪u.toInt⟫) : 0 ≤ ⟪c.toInt⟫ * relu t - ⟪d.toInt⟫ * t := by
  simp only [hasNoRest, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, Int64.le_iff_toInt_le,
    Int64.toInt_zero] at usual
  have cases := relu_cases t
  rcases usual with (⟨sign, rfl⟩ | ⟨sign, rfl⟩) | ⟨⟨⟨pos, le⟩, -⟩, -⟩
  · have := ofInt_nonneg K sign; rw [show relu t = t by grind]; grind
  · have := ofInt_nonpos K sign; rw [show relu t = 0 by grind]; simp; grind
  · have := mul_le_mul (ofInt_nonneg K pos) (show t ≤ relu t by grind)
    have := mul_le_mul_right (show 0 ≤ relu t by grind) (ofInt_le K le); clear cases h; grind

@[always_inline, inline] def addRestAt (s : Share) (passed lower upper : Words) (k : Nat)
    (sum : Wide) : Wide :=
  let c := s.words.at k; let d := passed.at k
  let l := lower.at (s.units.nth k); let u := upper.at (s.units.nth k)
  if hasNoRest c d l u then sum else addRest sum c d l u

def hand (site : At g v source) (bits : Nat) (b : @& Branch S) (choices : @& Choices) (c : Share)
    (inside : c.Inside (g.width v)) (total : Wide) (others : List Share) :
    Check (Handed S bits v c total others) := do
  let ⟨t, h⟩ ← b.heldAt bits source
  let chords := (← b.heldAt bits v).1.kept
  let n := g.width v; let lower := t.ends.lower; let upper := t.ends.upper
  let given := choices.digits n v; let changes := choices.changesAt n v c.exponent
  let ⟨s, same, inside⟩ : { s : Share // s.Equals c ∧ s.Inside n } :=
    if changes.size = 0 then ⟨c, ⟨rfl, rfl, fun _ _ _ => rfl⟩, inside⟩
    else c.including inside ((choices.changes.filter (·.1 = v)).map (·.2.1))
  let passed := Words.table s.size fun k =>
    let i := s.units.nth k; let own := s.words.at k; let chord := chords.at i
    let steep := max 0 (min 1073741824 (16 * chord - 8053063680))
    let above := if given.size ≠ 0 ∧ given.nth i ≠ 0 ∧ lower.at i < 0 ∧ 0 < upper.at i
      then givenSlope (given.nth i) else steep
    -- A mask picks the chord for a negative coefficient, since no processor foresees the signs.
    let slope := above + ((chord - above) &&& (own >>> 63))
    changes.apply i ((own * slope) >>> 30)
  let rest := s.size.fold (fun k _ => addRestAt s passed lower upper k) {}
  return ⟨⟨total.addScaled rest s.exponent,
        .build source s.exponent s.size s.units.nth passed.at :: others⟩, fun w hw => by
      have rests : ⟪rest.value⟫ ≤ _ := Wide.value_fold (step := addRestAt s passed lower upper) {}
          (term := fun k => ⟪(s.words.at k).toInt⟫ * w.steps bits v (s.units.nth k) -
            ⟪(passed.at k).toInt⟫ * w.steps bits source (s.units.nth k))
          fun k (hk : k < s.size) sum => by
        have between := (h w hw).ends.inside (s.units.nth k) (by rw [site.same]; exact inside k hk)
        simp only [addRestAt, site.steps w bits _ (inside k hk)]; split
        · have := (Lean.Grind.OrderedAdd.add_le_right_iff ⟪sum.value⟫).1 (rest_nonneg ‹_› between)
          rwa [Lean.Grind.Semiring.add_zero] at this
        · exact addRest_le _ _ _ between
      rw [sum_sub, Wide.value_long, ofInt_zero, ← Share.dot, same.dot] at rests
      have := mul_le_mul (power_nonneg w.K s.exponent) rests
      have := total.addScaled_le w.K rest s.exponent
      simp only [Pass.value, total_cons]
      rw [Share.value, Share.dot_build, Share.node_build, Share.exponent_build, ← same.exponent]
      clear_value rest passed; clear h rests inside same; grind⟩

def onGrid (site : At g v source) (bits : Nat) : GridRule g bits v :=
  ⟨heldBounds site bits, hand site bits⟩

end Hullproof.Rectifier
