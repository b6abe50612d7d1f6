import Hullproof.Meaning.Floats
import Hullproof.Words.Rounding
/-! An operand in words. A convolution is not unrolled: its filters are rounded as a matrix on one
window, and each position gets links to the same columns. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {n : Nat} {x e : Nat → K}

theorem Layout.near_spread (L : Layout n) (h : ∀ j < n, Near (x j) 0 (e j)) (s) :
    Near (L.spread x s) 0 (L.spread e s) := by
  unfold spread; split
  · exact h _ ‹_›
  · unfold Near; grind

/-- The columns hold the first `m` rows of `A`, rounded. -/
def Columns.Round (C : Columns) {scale} (R : Rounder scale) (L : Layout n) (m : Nat) (A : Matrix) :
    Prop := ∀ i < m, ∀ (K : Type) [OrderedField K] (x e : Nat → K), (∀ j < n, Near (x j) 0 (e j)) →
  R.Gives (C.sites.nth (C.siteOf.nth i)).links (C.channelOf.nth i).toNat (L.spread x) (L.spread e)
    (A.apply n x i)

/-- A matrix with few weights has a site for each row, and any other has one. -/
def Columns.ofMatrix (A : Matrix) (R : Rounder A.scale) (L : Layout n) (m : Nat) :
    Check { C : Columns // C.Round R L m A } := do
  let ⟨⟨inside, few⟩⟩ ← need (allBelow (fun i => (A.rows.nth i).all (·.1 < n)) m ∧ m < UInt32.size)
    "a row is too long"
  let isDense : Bool := m * n ≤ 16 * A.rows.foldl (· + ·.length) 0
  let ⟨height, pos⟩ : { height // 0 < height } :=
    ⟨if isDense then max m 1 else 1, by split <;> omega⟩
  let ⟨sites, size, h⟩ ← collect ((m - 1) / height + 1) fun k _ =>
    R.links (if isDense then .range (L.area * L.blocks)
        else ((A.rows.nth k).map (L.slots.nth ·.1 / 8)).mergeSort.eraseReps.toArray)
      L.slots.nth height fun channel => A.rows.nth (k * height + channel)
  return ⟨⟨table sites.size fun k => .of (sites.nth k), table m (· / height),
        table m (.ofNat <| · % height)⟩, fun i hi K _ x e small => by
      have site : i / height < (m - 1) / height + 1 :=
        Nat.lt_succ_of_le (Nat.div_le_div_right (by omega))
      have := h _ site _ (Nat.mod_lt i pos) K _ _ (L.near_spread small)
      have inside := allBelow_iff.1 inside i hi
      rw [Nat.div_add_mod', total_ext fun t ht => congrArg _
        (L.spread_slot (of_decide_eq_true (List.all_eq_true.1 inside t ht)))] at this
      simp only [nth_table _ hi, size, nth_table _ site, Site.of,
        UInt32.toNat_ofNat_of_lt' (Nat.lt_of_le_of_lt (Nat.mod_le i height) (Nat.lt_trans hi few))]
      rwa [Matrix.apply_terms, List.filter_eq_self.2 (List.all_eq_true.1 inside)]⟩

theorem total_filterMap {α β} (list : List α) (g : α → Option β) (f : β → K) :
    total (list.filterMap g) f = total list fun a => (g a).elim 0 f := by
  induction list with
  | nil => rfl
  | cons a rest ih => cases h : g a <;> simp [h, ih, Lean.Grind.AddCommMonoid.zero_add]

/-- What the slots of a window hold, if each of its blocks is `moved` to one of the image. -/
def inWindow (moved : Nat → Option Nat) (y : Nat → K) (s : Nat) : K :=
  (moved (s / 8)).elim 0 fun block => y (block * 8 + s % 8)
@[inline] def moveLinks (moved : Nat → Option Nat) (links : Array Link) : Array Link :=
  links.filterMap fun link => (moved link.block).map (⟨·, link.column⟩)
theorem Rounder.Gives.moved {scale} {R : Rounder scale} {moved links channel} {y : Nat → K} {exact}
    (h : R.Gives links channel (inWindow moved y) (inWindow moved e) exact) :
    R.Gives (moveLinks moved links) channel y e exact := by
  have slot (y : Nat → K) (b l) (hl : l < 8) :
      inWindow moved y (b * 8 + l) = (moved b).elim 0 fun block => y (block * 8 + l) := by
    rw [inWindow, block_div b hl, show (b * 8 + l) % 8 = l by omega]
  simp only [Gives, covered, moveLinks, Array.toList_filterMap, total_filterMap] at h ⊢
  rwa [total_ext (g := (·.dot channel (inWindow moved y))) fun link _ => ?_,
    total_ext (f := fun link : Link => Option.elim _ 0 _)
      (g := fun link => ∑ l < 8, inWindow moved e (link.block * 8 + l)) fun link _ => ?_]
  · rw [sum_ext (slot e link.block)]; cases moved link.block <;> simp
  · rw [Link.dot, sum_ext fun l hl => congrArg _ (slot y link.block l hl)]
    cases moved link.block <;> simp [Link.dot, Lean.Grind.Semiring.mul_zero]

namespace Convolution
variable (c : Convolution)
def taps : Nat := c.vertical.taps * c.horizontal.taps
def inputArea : Nat := c.vertical.inputs * c.horizontal.inputs
def outputArea : Nat := c.vertical.outputs * c.horizontal.outputs
/-- The position of the input that a tap joins to one of the output. -/
def joined (position tap : Nat) : Option Nat := do
  let row ←
    c.vertical.joined c.transposed (position / c.horizontal.outputs) (tap / c.horizontal.taps)
  let column ←
    c.horizontal.joined c.transposed (position % c.horizontal.outputs) (tap % c.horizontal.taps)
  return row * c.horizontal.inputs + column
theorem joined_lt {c : Convolution} {position tap p} (h : c.joined position tap = some p) :
    p < c.inputArea := by
  have inside {a : Axis} {y tap x} (h : a.joined c.transposed y tap = some x) : x < a.inputs := by
    obtain ⟨ok, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h; exact ok.1
  obtain ⟨_, row, h⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨_, column, ⟨⟩⟩ := Option.bind_eq_some_iff.1 h
  exact block_lt (inside row) (inside column)
/-- The input channel of term `t`, in a filter of this group. -/
def channel (group t : Nat) : Nat := group * (c.channels / c.groups) + t / c.taps

theorem row_eq {i} (hi : i < c.filters.rows.size * c.outputArea) :
    c.matrix.rows.nth i = (c.filters.rows.nth (i / c.outputArea)).filterMap fun t =>
      (c.joined (i % c.outputArea) (t.1 % c.taps)).map fun p =>
        (c.channel (i / c.outputArea / (c.filters.rows.size / c.groups)) t.1 * c.inputArea + p,
          t.2) := by
  unfold outputArea at hi
  rw [nth_eq, matrix, Array.getElem?_ofFn, dif_pos hi, Option.getD_some]
  refine congrArg (List.filterMap · _) (funext fun t => ?_)
  simp only [joined, outputArea, taps, Nat.mod_mul_left_mod, channel, inputArea]
  cases c.vertical.joined _ _ _ <;> cases c.horizontal.joined _ _ _ <;> rfl
end Convolution

def Columns.ofConvolution (c : Convolution) (R : Rounder c.filters.scale) (L : Layout n) (m : Nat) :
    Check { C : Columns // C.Round R L m c.matrix } := do
  let filters := c.filters.rows.size / c.groups; let area := c.outputArea
  let ⟨⟨image, wide, roomy, whole, tall, few, inside⟩⟩ ← need (L.area = c.inputArea ∧
    n = c.channels * c.inputArea ∧ c.channels ≤ L.blocks * 8 ∧
    c.filters.rows.size = c.groups * filters ∧ m = c.filters.rows.size * area ∧
    filters < UInt32.size ∧
    allBelow (fun o => (c.filters.rows.nth o).all (c.channel (o / filters) ·.1 < c.channels))
      c.filters.rows.size) "a convolution does not fit its nodes"
  let ⟨windows, _, h⟩ ← collect c.groups fun group _ =>
    let first := c.channel group 0 / 8; let count := (c.channel (group + 1) 0 + 7) / 8 - first
    R.links (table (c.taps * count) fun k => k / count * L.blocks + first + k % count)
      (fun t => t % c.taps * L.blocks * 8 + c.channel group t) filters
      fun channel => c.filters.rows.nth (group * filters + channel)
  let moved position block :=
    (c.joined position (block / L.blocks)).map (· * L.blocks + block % L.blocks)
  return ⟨⟨table (c.groups * area) fun k => .of (moveLinks (moved (k % area))
        (windows.nth (k / area))), table m fun i => i / area / filters * area + i % area,
        table m (.ofNat <| · / area % filters)⟩, fun i hi K _ x e small => by
      have position : i % area < area := Nat.mod_lt _ (Nat.pos_of_lt_mul_left (tall ▸ hi))
      have filter : i / area < c.filters.rows.size :=
        Nat.div_lt_of_lt_mul (by rwa [Nat.mul_comm, ← tall])
      have group : i / area / filters < c.groups :=
        Nat.div_lt_of_lt_mul (by rwa [Nat.mul_comm, ← whole])
      have found := h _ group _ (Nat.mod_lt (i / area) (Nat.pos_of_lt_mul_left (whole ▸ filter))) K
        (inWindow (moved (i % area)) (L.spread x)) (inWindow (moved (i % area)) (L.spread e))
        fun s => by
          unfold inWindow; cases moved _ _
          · exact show Near (0 : K) 0 0 by unfold Near; clear h small inside; grind
          · exact L.near_spread small _
      simp only [nth_table _ hi, nth_table _ (block_lt group position),
        Site.of, block_div _ position, Nat.mul_add_mod_of_lt position, UInt32.toNat_ofNat_of_lt'
        (Nat.lt_trans (Nat.mod_lt (i / area) (Nat.pos_of_lt_mul_left (whole ▸ filter))) few)]
      refine .moved (Eq.subst (motive := R.Gives _ _ _ _) ?_ found)
      rw [Nat.div_add_mod', Matrix.apply_terms, c.row_eq (tall ▸ hi), List.filter_filterMap,
        total_filterMap]
      refine total_ext fun t member => ?_
      have known := of_decide_eq_true (List.all_eq_true.1 (allBelow_iff.1 inside _ filter) t member)
      show _ = (((c.joined (i % area) _).map fun p =>
        (c.channel (i / area / filters) t.1 * _ + p, t.2)).filter _).elim _ _
      generalize c.channel _ t.1 = channel at known; generalize t.1 % c.taps = tap
      have block : channel / 8 < L.blocks := by omega
      simp only [inWindow, moved]
      rw [show (tap * L.blocks * 8 + channel) / 8 = tap * L.blocks + channel / 8 by omega,
        block_div _ block, Nat.mul_add_mod_of_lt block]
      cases joined : c.joined (i % area) tap with
      | none => exact Lean.Grind.Semiring.mul_zero _
      | some p =>
        have p_lt := Convolution.joined_lt joined
        have column : channel * c.inputArea + p < n := wide ▸ block_lt known p_lt
        simp only [Option.map_some, Option.elim_some, Option.filter_some, column, decide_true,
          if_true]
        rw [← L.spread_slot (x := x) column, L.slot_eq _ column, image, block_div _ p_lt,
          Nat.mul_add_mod_of_lt p_lt]
        congr 2; omega⟩

/-- An operand of a node of width `m`, whose source has the width `n`. -/
structure Weights (m n : Nat) (a : Operand) where
  (columns : Columns) (layout : Layout n) (exponent : Int) (changes : Bool)
  /-- The most weights in one row or filter. -/
  terms : Nat
  near : ∀ (K : Type) [OrderedField K] (x : Nat → K) (ends : Ends), ends.Holds n x → ∀ i < m,
    Near (a.weights.apply n x i) (⟦power exponent⟧ * columns.row (layout.spread x) i)
      ((if changes then ⟦power (exponent - 1)⟧ else 0) * -⟪ends.minusReach.value⟫)

theorem Layout.covered_le (L : Layout n) {links : Array Link}
    (distinct : (links.toList.map (·.block)).Nodup) (signs : ∀ j, 0 ≤ e j) :
    covered links (L.spread e) ≤ sum n e := by
  let slot q := (links.nth (q / 8)).block * 8 + q % 8
  have known {q} (h : L.spread e (slot q) ≠ 0) : L.unit (slot q) < n :=
    Classical.byContradiction fun spare => h (if_neg spare)
  refine Std.le_trans (Std.le_of_eq ?_) (sum_le_of_injective (m := links.size * 8)
    (f := fun q => L.spread e (slot q)) (fun q => L.unit (slot q)) (fun j _ => signs j)
    (fun q _ h => ⟨known h, if_pos (known h)⟩) fun q hq r hr first second same => ?_)
  · rw [covered, total_array, sum_blocks]
    exact sum_ext fun p _ => sum_ext fun l hl => by
      simp only [slot, block_div p hl, Nat.mul_add_mod_of_lt hl]
  · have slots : slot q = slot r := (L.slot_unit _ (known first)).symm.trans
      ((congrArg _ same).trans (L.slot_unit _ (known second)))
    have hq : q / 8 < links.size := by omega
    have hr : r / 8 < links.size := by omega
    have differ := List.pairwise_iff_getElem.1 (List.pairwise_map.1 distinct)
    have before := differ (q / 8) (r / 8) hq hr; have after := differ (r / 8) (q / 8) hr hq
    simp only [slot, nth_eq, Array.getElem?_eq_getElem hq, Array.getElem?_eq_getElem hr,
      Option.getD_some, Array.getElem_toList] at slots before after
    omega

def Weights.of (m : Nat) (a : Operand) (L : Layout n) : Check (Weights m n a) :=
  match a.convolution.filter (·.1.inputArea = L.area) with
  | some ⟨c, same⟩ => do
    let R := Rounder.of c.filters
    let ⟨C, h⟩ ← Columns.ofConvolution c R L m
    finish R C (show C.Round R L m a.unrolled.get from same ▸ h)
  | none => do
    let R := Rounder.of { a.stored with scale := a.weights.scale }
    let ⟨C, h⟩ ← Columns.ofMatrix a.weights R L m
    finish R C h
where finish {scale} (R : Rounder scale) (C : Columns)
    (h : C.Round R L m a.weights) : Check (Weights m n a) := do
  let ⟨distinct⟩ ← each C.sites.size fun k _ =>
    noneTwice ((C.sites.nth k).links.toList.map (·.block)) "a row has a column twice"
  return ⟨C, L, R.exponent, R.changes, a.stored.rows.foldl (max · ·.length) 0,
    fun K _ x ends holds i hi => by
      have near := h i hi K x _ holds.small
      rw [Rounder.Gives, total_array] at near
      refine near.mono (mul_le_mul (by split; exact power_nonneg ..; exact Std.le_refl _) ?_)
      rw [holds.total, Lean.Grind.AddCommGroup.neg_neg]
      refine L.covered_le ?_ ends.reach_nonneg
      by_cases known : C.siteOf.nth i < C.sites.size
      · exact distinct _ known
      · rw [nth_eq, Array.getElem?_eq_none (by omega)]; exact .nil⟩

end Hullproof
