import Hullproof.Curves.Corners
import Hullproof.Regions.Outline
/-! From corners to the lines of the rule. Any slope is sound, so only intercepts have proofs. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The lower boundary of the hull of some points, from right to left. -/
def lowerHull (points : List (Int × Int)) : List (Int × Int) :=
  (points.mergeSort fun p q => p.1 < q.1 || p.1 = q.1 && p.2 ≤ q.2).foldl add []
where add : List (Int × Int) → Int × Int → List (Int × Int)
  | [], r => [r]
  | q :: rest, r =>
    if q.1 = r.1 then q :: rest else
    if rest.head?.any fun p => (r.2 - p.2) * (q.1 - p.1) ≤ (q.2 - p.2) * (r.1 - p.1)
    then add rest r else r :: q :: rest
def heightAt (x : Rat) : List (Int × Int) → Rat
  | [] => 0
  | [p] => p.2
  | q :: p :: rest =>
    if x < p.1 then heightAt x (p :: rest) else p.2 + (x - p.1) * Rat.divInt (q.2 - p.2) (q.1 - p.1)

/-- The least of `bottom` · y − `top` · x over some points, and of `least`. -/
def leastLevel (top bottom : Int) : List (Int × Int) → Int → Int
  | [], least => least
  | p :: rest, least => leastLevel top bottom rest (min least (bottom * p.2 - top * p.1))
theorem leastLevel_le (top bottom points least) : leastLevel top bottom points least ≤ least ∧
    ∀ p ∈ points, leastLevel top bottom points least ≤ bottom * p.2 - top * p.1 := by
  induction points generalizing least with
  | nil => simp [leastLevel]
  | cons p rest ih =>
    have ⟨_, others⟩ := ih (min least (bottom * p.2 - top * p.1))
    simp only [leastLevel, List.forall_mem_cons]; exact ⟨by omega, by omega, others⟩

/-- For points whose coordinates are multiplied by `common`. -/
def intercept (common : Nat) (points : List (Int × Int)) (s : Rat) : Rat :=
  let first := points.headD (0, 0)
  mkRat (leastLevel s.num s.den points (s.den * first.2 - s.num * first.1)) (common * s.den)

/-- A slope is taken over a width of at least `narrow`. -/
def Side.of (corners : List (Rat × Rat)) (l u narrow : Rat) : Side :=
  let common := denominator (corners.map (·.1) ++ corners.map (·.2)).toArray
  let points := corners.map fun p => (over common p.1, over common p.2)
  let hull := lowerHull points
  let h := (u - l) / 8
  let slope (x : Rat) := if h ≤ 0 then 0 else
    (heightAt ((x + h) * common) hull - heightAt (x * common) hull) / (max h narrow * common)
  ⟨Hullproof.intercept common points, slope l, slope (l + 7 * h / 2), slope (u - h)⟩

theorem Over.intercept {corners} {t y : K} (h : Over corners t y) (l u narrow s) :
    ⟦(Side.of corners l u narrow).intercept s⟧ ≤ y - ⟦s⟧ * t := h s _ fun p member => by
  simp only [Side.of, Hullproof.intercept]
  have ⟨pos, divides⟩ := denominator_spec (corners.map (·.1) ++ corners.map (·.2)).toArray
  have whole (q : Rat) (among : q ∈ corners.map (·.1) ++ corners.map (·.2)) :=
    over_spec (q := q) (by
      obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem among
      have := divides i hi
      rwa [nth_eq, List.getElem?_toArray, List.getElem?_eq_getElem hi] at this) pos
  have first := whole p.1 (List.mem_append_left _ (List.mem_map_of_mem member))
  have second := whole p.2 (List.mem_append_right _ (List.mem_map_of_mem member))
  clear whole divides h; generalize denominator _ = common at *
  generalize (s.den : Int) * _ - _ = start
  have low := Rat.intCast_le_intCast.2 ((leastLevel_le s.num s.den _ start).2 _
    (List.mem_map_of_mem (f := fun p => (over common p.1, over common p.2)) member))
  have scale : (0 : Rat) < (common * s.den : Nat) := Rat.natCast_pos.2 (Nat.mul_pos pos s.den_pos)
  refine le_of_mul_le scale ?_
  rw [Rat.mkRat_eq_div, Rat.mul_comm, Rat.div_mul_cancel (Rat.ne_of_gt scale)]
  refine Rat.le_trans low (Std.le_of_eq ?_)
  have top := (Rat.mkRat_self s).symm.trans (Rat.mkRat_eq_div _ _)
  have : (common : Rat) ≠ 0 := Rat.ne_of_gt (Rat.natCast_pos.2 pos)
  have : (s.den : Rat) ≠ 0 := Rat.ne_of_gt (Rat.natCast_pos.2 s.den_pos)
  simp only [Rat.intCast_sub, Rat.intCast_mul, Rat.natCast_mul, Rat.intCast_natCast]
  clear low scale pos member
  generalize (common : Rat) = c, (s.den : Rat) = d, (s.num : Rat) = n,
    (over common p.1 : Rat) = x, (over common p.2 : Rat) = z at *
  grind

def Corners.lines (c : Corners) (l u ε : Rat) : Lines :=
  let narrow := ε * (1 + l.abs + u.abs)
  let (lower, upper) := (Side.of c.lower l u narrow, Side.of c.upper l u narrow)
  ⟨l, u, lower, upper, [lower, upper].foldl (init := 0) fun most side =>
    max (max most side.first.abs) (max side.middle.abs side.last.abs)⟩
theorem Corners.Cover.lines {c : Corners} {t y : K} {l u : Rat} (h : c.Cover t y)
    (inside : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) (ε) : (c.lines l u ε).Hold t y :=
  ⟨inside, h.1.intercept _ _ _, h.2.intercept _ _ _⟩

def Side.slope (side : Side) (position : Rat) : Rat :=
  if position ≤ 1 / 2 then side.first + 2 * position * (side.middle - side.first)
  else side.middle + (2 * position - 1) * (side.last - side.middle)

end Hullproof
