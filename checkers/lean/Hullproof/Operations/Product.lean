import Hullproof.Curves.Ball
import Hullproof.Enclosed.Shared
import Hullproof.Operations.Largest
/-! For each of some windows on an earlier node, the sum of the products of its pairs. -/
namespace Hullproof.Product
variable {K : Type} [OrderedField K] {g : Graph} {v source : Nat} {windows : Array (Array Nat)}

def reader : Reader := ⟨"product", 3, fun _ g json => do
  let (source, windows) ← Largest.readWindows "product" g json
  require (windows.all (·.size % 2 = 0)) "a size is odd"
  return ⟨windows.size, .product source windows⟩⟩

abbrev Fits (g : Graph) (v source : Nat) (windows : Array (Array Nat)) : Prop :=
  Largest.Fits g v source windows ∧ ∀ i < g.width v, (windows.nth i).size % 2 = 0
structure At (g : Graph) (v source : Nat) (windows : Array (Array Nat)) : Prop where
  kind : (g.nth v).operation = .product source windows
  inside : g.Inner v
  fits : Fits g v source windows

namespace At
variable (site : At g v source windows) {i k : Nat}
include site
theorem exact (z : Nat → Nat → K) (i) : g.exact (g.nth v) z i = ∑ k < (windows.nth i).size / 2,
    z source ((windows.nth i).nth (2 * k)) * z source ((windows.nth i).nth (2 * k + 1)) := by
  simp only [Graph.exact, site.kind]
theorem unrounded : (g.nth v).affine? = none := by simp only [Node.affine?, site.kind]
theorem enclosed : (g.nth v).enclosed := by simp [Node.enclosed, Node.encloses, site.kind]
theorem pair (hi : i < g.width v) (hk : k < (windows.nth i).size / 2) :
    (windows.nth i).nth (2 * k) < g.width source ∧
      (windows.nth i).nth (2 * k + 1) < g.width source :=
  ⟨(site.fits.1.2 i hi).2 _ (by omega), (site.fits.1.2 i hi).2 _ (by omega)⟩
theorem isLocal : g.Local v := fun K _ z z' h i hi => by
  rw [site.exact, site.exact]
  exact sum_ext fun k hk => by
    rw [h _ site.fits.1.1 _ (site.pair hi hk).1, h _ site.fits.1.1 _ (site.pair hi hk).2]
theorem run {p} (w : Run g p) (hi : i < g.width v) : w.z v i = ∑ k < (windows.nth i).size / 2,
    w.z source ((windows.nth i).nth (2 * k)) * w.z source ((windows.nth i).nth (2 * k + 1)) :=
  (w.exact site.inside site.unrounded hi).trans (site.exact ..)
end At

/-- A function that is linear in each of `x` and `y` is least at a corner. -/
theorem le_of_corners {m s X Y x y lx ux ly uy : K} (hx : lx ≤ x ∧ x ≤ ux) (hy : ly ≤ y ∧ y ≤ uy)
    (h : ∀ x ∈ [lx, ux], ∀ y ∈ [ly, uy], m ≤ s * (x * y - Y * x - X * y)) :
    m ≤ s * (x * y - Y * x - X * y) := by
  have linear {a b l u t : K} (inside : l ≤ t ∧ t ≤ u) (k : ∀ t ∈ [l, u], m ≤ a * t + b) :
      m ≤ a * t + b := by
    have left := k l (by simp); have right := k u (by simp); clear h k hx hy
    by_cases pos : 0 ≤ a
    · have := mul_le_mul pos inside.1; grind
    · have := mul_le_mul (show 0 ≤ -a by grind) inside.2; grind
  have across (x y : K) : s * (x * y - Y * x - X * y) = s * (y - Y) * x + -(s * X * y) := by
    clear h linear; grind
  have along (x y : K) : s * (x * y - Y * x - X * y) = s * (x - X) * y + -(s * Y * x) := by
    clear h linear across; grind
  rw [across]; refine linear hx fun x ex => ?_
  rw [← across, along]; exact linear hy fun y ey => along .. ▸ h x ex y ey

variable {p : Option Precision} {S : Run g p → Prop}

def pairEnds (step lx ux ly uy : Rat) : Rat × Rat :=
  let (a, b, c, d) := (lx * ly, lx * uy, ux * ly, ux * uy)
  (down step (min (min a b) (min c d)), up step (max (max a b) (max c d)))
theorem pairEnds_spec (step) {lx ux ly uy : Rat} {x y : K} (hx : ⟦lx⟧ ≤ x ∧ x ≤ ⟦ux⟧)
    (hy : ⟦ly⟧ ≤ y ∧ y ≤ ⟦uy⟧) :
    ⟦(pairEnds step lx ux ly uy).1⟧ ≤ x * y ∧ x * y ≤ ⟦(pairEnds step lx ux ly uy).2⟧ := by
  have side (s m : Rat) (h : ∀ q ∈ [lx * ly, lx * uy, ux * ly, ux * uy], m ≤ s * q) :
      ⟦m⟧ ≤ ⟦s⟧ * (x * y) := by
    have plain (x y : K) : x * y - 0 * x - 0 * y = x * y := by clear h; grind
    refine plain x y ▸ le_of_corners hx hy ?_
    simp only [plain, List.forall_mem_cons, ← ofRat_mul] at h ⊢
    exact ⟨⟨cast_le K h.1, cast_le K h.2.1, nofun⟩,
      ⟨cast_le K h.2.2.1, cast_le K h.2.2.2.1, nofun⟩, nofun⟩
  simp only [pairEnds]; clear hx hy
  generalize lx * ly = a, lx * uy = b, ux * ly = c, ux * uy = d at *
  have low := side 1 (min (min a b) (min c d)) (by clear side; simp; grind)
  have high := side (-1) (-max (max a b) (max c d)) (by clear side; simp; grind)
  clear side; generalize min (min a b) (min c d) = l, max (max a b) (max c d) = u at *
  have := down_le K step l; have := le_up K step u
  simp only [ofRat_neg, ofRat_one] at low high; grind

def bounds (site : At g v source windows) (step : Rat) (b : Branch S) :
    Check (FirstBounds S v) := do
  let ⟨r, holds⟩ ← b.range source
  let ends := table (g.width v) fun i =>
    let n := (windows.nth i).size / 2
    let pairs := table n fun k =>
      let x := (windows.nth i).nth (2 * k); let y := (windows.nth i).nth (2 * k + 1)
      pairEnds step (r.lower.nth x) (r.upper.nth x) (r.lower.nth y) (r.upper.nth y)
    (keepShort (placesFor 0) (∑ k < n, (pairs.nth k).1),
      -keepShort (placesFor 0) (-∑ k < n, (pairs.nth k).2))
  return .exact site.inside site.unrounded ends fun w hw i hi => by
    have pair (k hk) := pairEnds_spec step ((holds w hw).inside _ (site.pair (k := k) hi hk).1)
      ((holds w hw).inside _ (site.pair hi hk).2)
    have above (q : Rat) : (⟦q⟧ : w.K) ≤ ⟦-keepShort (placesFor 0) (-q)⟧ := by
      have := keepShort_le w.K (placesFor 0) (-q); simp only [ofRat_neg] at this ⊢
      clear pair holds; grind
    simp only [ends, nth_table _ hi, site.run w hi]
    refine ⟨Std.le_trans (keepShort_le ..) ?_, Std.le_trans ?_ (above _)⟩ <;> rw [ofRat_sum] <;>
      refine sum_le fun k hk => ?_ <;> rw [nth_table _ hk]
    · exact (pair k hk).1
    · exact (pair k hk).2

/-- The bounds of a node as multiples of one `unit`. A slope is a multiple of `ratio` units, and a
gain one of `cell` squared units. -/
structure Lattice where (unit : Rat) (ratio cell : Int) (ends : Array (Int × Int))
def Lattice.of (step : Rat) (repeats n : Nat) (r : Range) : Lattice :=
  let coarse := if step = 0 then mkRat 1 (64 * denominator (r.lower ++ r.upper))
    else slopeUnit (r.reach.scale * r.reach.integers.foldl max 0 * repeats)
  let unit := if step = 0 then coarse else min step coarse
  ⟨unit, (coarse / unit).floor, max (step / unit ^ 2).floor 1,
    table n fun j => (steps unit (r.lower.nth j), -steps unit (-r.upper.nth j))⟩
theorem Lattice.of_spec {step repeats n r j} {t : K} (hj : j < n)
    (pos : 0 < (of step repeats n r).unit) (h : ⟦r.lower.nth j⟧ ≤ t ∧ t ≤ ⟦r.upper.nth j⟧) :
    let L := of step repeats n r
    ∃ x : K, t = ⟦L.unit⟧ * x ∧ ⟦(L.ends.nth j).1⟧ ≤ x ∧ x ≤ ⟦(L.ends.nth j).2⟧ := by
  intro L
  have ends : L.ends.nth j = (steps L.unit (r.lower.nth j), -steps L.unit (-r.upper.nth j)) :=
    nth_table _ hj
  have low := cast_le K (steps_le (step := L.unit) pos (r.lower.nth j))
  have high := cast_le K (steps_le (step := L.unit) pos (-r.upper.nth j))
  replace pos : (0 : K) < ⟦L.unit⟧ := cast_pos K pos
  obtain ⟨x, rfl⟩ : ∃ x : K, t = ⟦L.unit⟧ * x := ⟨⟦L.unit⟧⁻¹ * t, by
    rw [← Lean.Grind.Semiring.mul_assoc, mul_inv pos, Lean.Grind.Semiring.one_mul]⟩
  simp only [ends, Rat.intCast_neg, ofRat_mul, ofRat_neg] at low high ⊢
  clear ends; clear_value L
  exact ⟨x, rfl, le_of_mul_le pos (by grind), le_of_mul_le pos (by grind)⟩

/-- The slopes of a pair, and what a coefficient of magnitude 1 gains. -/
structure Pair where (X Y gain : Int)
deriving Inhabited
/-- `position` counts in 64ths. -/
def Lattice.pair (L : Lattice) (sign position : Int) (x y : Int × Int) : Pair :=
  let X := (64 * x.1 + position * (x.2 - x.1)) / (64 * L.ratio)
  let other := if 0 ≤ sign then position else 64 - position
  let Y := (64 * y.1 + other * (y.2 - y.1)) / (64 * L.ratio)
  let rest (a b : Int) := sign * (a * (b - Y * L.ratio) - X * L.ratio * b)
  ⟨X, Y, min (min (rest x.1 y.1) (rest x.1 y.2)) (min (rest x.2 y.1) (rest x.2 y.2))
    / L.cell * L.cell⟩
theorem Lattice.pair_le (L : Lattice) (cell : L.cell ≠ 0) (sign position) {a b : Int × Int}
    {x y : K} (hx : ⟦a.1⟧ ≤ x ∧ x ≤ ⟦a.2⟧) (hy : ⟦b.1⟧ ≤ y ∧ y ≤ ⟦b.2⟧) :
    let P := L.pair sign position a b
    ⟦P.gain⟧ ≤ ⟦sign⟧ * (x * y - ⟦P.Y⟧ * ⟦L.ratio⟧ * x - ⟦P.X⟧ * ⟦L.ratio⟧ * y) := by
  intro P
  have corner (p q : Int) (hp : p = a.1 ∨ p = a.2) (hq : q = b.1 ∨ q = b.2) :
      (⟦P.gain⟧ : K) ≤
        ⟦sign⟧ * (⟦p⟧ * ⟦q⟧ - ⟦P.Y⟧ * ⟦L.ratio⟧ * ⟦p⟧ - ⟦P.X⟧ * ⟦L.ratio⟧ * ⟦q⟧) := by
    have : P.gain ≤ sign * (p * (q - P.Y * L.ratio) - P.X * L.ratio * q) := by
      refine Int.le_trans (Int.ediv_mul_le _ cell) ?_
      rcases hp with rfl | rfl <;> rcases hq with rfl | rfl
      · exact Int.le_trans (Int.min_le_left ..) (Int.min_le_left ..)
      · exact Int.le_trans (Int.min_le_left ..) (Int.min_le_right ..)
      · exact Int.le_trans (Int.min_le_right ..) (Int.min_le_left ..)
      · exact Int.le_trans (Int.min_le_right ..) (Int.min_le_right ..)
    have cast := cast_int_le K this
    simp only [Rat.intCast_mul, Rat.intCast_sub, ofRat_mul, ofRat_sub] at cast
    clear this hp hq hx hy; clear_value P; grind
  refine le_of_corners hx hy ?_
  simp only [List.forall_mem_cons]
  exact ⟨⟨corner _ _ (.inl rfl) (.inl rfl), corner _ _ (.inl rfl) (.inr rfl), nofun⟩,
    ⟨corner _ _ (.inr rfl) (.inl rfl), corner _ _ (.inr rfl) (.inr rfl), nofun⟩, nofun⟩

def planes (site : At g v source windows) (step : Rat) (repeats : Nat) (starts members : Array Nat)
    (b : Branch S) : Check (Planes S v) := do
  let ⟨r, holds⟩ ← b.range source
  let L := Lattice.of step repeats (g.width source) r
  let ⟨pos⟩ ← need (0 < L.unit ∧ L.cell ≠ 0) "a unit is not positive"
  let unit := L.ratio * L.unit; let square := L.unit ^ 2
  return { source, unit, first := starts.nth, member := members.nth
           plane i isNegated given :=
             let window := windows.nth i; let sign : Int := if isNegated then -1 else 1
             let pairs := table (window.size / 2) fun k => L.pair sign
               ((given (starts.nth i + 2 * k)).elim 32 fun position => (64 * position).floor)
               (L.ends.nth (window.nth (2 * k))) (L.ends.nth (window.nth (2 * k + 1)))
             ⟨square * (∑ k < window.size / 2, (pairs.nth k).gain : Int),
               (List.range (window.size / 2)).flatMap fun k =>
                 [(window.nth (2 * k), unit * (sign * (pairs.nth k).Y : Int)),
                  (window.nth (2 * k + 1), unit * (sign * (pairs.nth k).X : Int))]⟩
           ends j := (r.lower.nth j, r.upper.nth j)
           inside w hw := (holds w hw).inside
           below w hw i hi isNegated given := by
             dsimp only [Plane.Holds]
             rw [show (if isNegated then -w.z v i else w.z v i) =
               ⟦((if isNegated then -1 else 1 : Int) : Rat)⟧ * w.z v i by
                 cases isNegated <;> simp <;> clear holds pos <;> grind]
             generalize (if isNegated then -1 else 1 : Int) = sign
             rw [site.run w hi, total_flatMap, total_range, ofRat_mul, intCast_sum, ofRat_sum,
               mul_sum, mul_sum, ← sum_add]
             refine sum_le fun k hk => ?_
             have inside {j} (hj) := Lattice.of_spec (j := j) hj pos.1 ((holds w hw).inside j hj)
             obtain ⟨x, (ex : _ = ⟦L.unit⟧ * x), hx⟩ := inside (site.pair hi hk).1
             obtain ⟨y, (ey : _ = ⟦L.unit⟧ * y), hy⟩ := inside (site.pair hi hk).2
             simp only [nth_table _ hk, total_cons, total_nil, ex, ey, unit, square, ofRat_mul,
               ofRat_sq, Rat.intCast_mul]
             generalize Option.elim (given _) _ _ = position
             have below :=
               mul_le_mul (sq_nonneg (⟦L.unit⟧ : w.K)) (L.pair_le pos.2 sign position hx hy)
             generalize L.pair sign position _ _ = found at below ⊢
             clear inside ex ey hx hy holds pos; clear_value unit square L; grind }

/-- The most times that one value is listed in one window. -/
def repeats (windows : Array (Array Nat)) : Nat :=
  windows.foldl (init := 1) fun most window =>
    (window.toList.mergeSort.splitBy (· == ·)).foldl (max · ·.length) most

def kind (h : (g.nth v).operation = .product source windows) : Kind g v where
  step _ := default
  follows := none
  places _ := windows.foldl (· + ·.size) 0
  Fits := Fits g v source windows
  test _ := inferInstance
  laws inside fits :=
    have site : At g v source windows := ⟨h, inside, fits⟩
    .ofEnclosed site.enclosed site.isLocal (fun _ => throw "a product has no stretch") fun step =>
      let (most, starts, members) := (repeats windows, Largest.starts windows, windows.flatten)
      .ofPlanes (bounds site step) (planes site step most starts members)

end Hullproof.Product
