import Hullproof.Algebra.Quadratic
import Hullproof.Rules.Cells
/-! Formulas of sums and maxima in a few variables. The slopes of their linear pieces bound what
they do to the distance of any two points. -/
namespace Hullproof.Cells
variable {K : Type} [OrderedField K] {n : Nat}

inductive Formula
  | input (j : Nat)
  | constant (q : Rat)
  | plus (a : Formula) (weight : Rat) (b : Formula)
  | larger (a b : Formula)
deriving DecidableEq, Inhabited

noncomputable def Formula.eval (n : Nat) (x : Nat → K) : Formula → K
  | .input j => if j < n then x j else 0
  | .constant q => ⟦q⟧
  | .plus a weight b => a.eval n x + ⟦weight⟧ * b.eval n x
  | .larger a b => b.eval n x + relu (a.eval n x - b.eval n x)

def Agrees (n : Nat) (cell : List Form) (e : Formula) (f : Form) : Prop :=
  ∀ (K : Type) [OrderedField K] (x : Nat → K), Inside n cell x → e.eval n x = value n f x

/-- The form that the formula is on the cell, or else one along which the cell must be cut. -/
def Formula.on (n : Nat) (cell : List Form) : (e : Formula) → Except Form { f // Agrees n cell e f }
  | .input j => return ⟨table n fun k => if j = k then 1 else 0, fun K _ x _ => by
    rw [value, dot, sum_ext (g := fun k => if j = k then x k else 0) fun k hk => by
      simp only [vector_table _ hk]; split <;> simp <;> grind, sum_single]
    simp [eval, vector, nth_table']; grind⟩
  | .constant q => return ⟨table (n + 1) fun k => if k = n then q else 0, fun K _ x _ => by
    rw [value, dot, sum_eq_zero fun k hk => by
      rw [vector_table _ (by omega), if_neg (by omega), ofRat_zero]; grind]
    simp [eval]; grind⟩
  | .plus a weight b => do
    let (⟨f, hf⟩, ⟨g, hg⟩) := (← a.on n cell, ← b.on n cell)
    return ⟨mix n 1 f weight g, fun K _ x inside => by
      rw [eval, hf K x inside, hg K x inside, value_mix, ofRat_one]; grind⟩
  | .larger a b => do
    let (⟨f, hf⟩, ⟨g, hg⟩) := (← a.on n cell, ← b.on n cell)
    let lead := mix n 1 f (-1) g
    have both (K : Type) [OrderedField K] (x : Nat → K) (inside : Inside n cell x) :
        0 ≤ value n lead x ∧ (larger a b).eval n x = value n f x ∨
          value n lead x ≤ 0 ∧ (larger a b).eval n x = value n g x := by
      have := relu_cases (value n f x - value n g x)
      simp only [lead, eval, hf K x inside, hg K x inside, value_mix, ofRat_neg, ofRat_one]; grind
    have gap (K : Type) [OrderedField K] (x : Nat → K) :
        value n lead x = value n f x - value n g x := by
      simp only [lead, value_mix, ofRat_neg, ofRat_one]; grind
    if above : keepsSign n cell lead then
      return ⟨f, fun K _ x inside => by
        have := of_keepsSign above inside; have := both K x inside; have := gap K x; grind⟩
    else if below : keepsSign n cell (opposite n lead) then
      return ⟨g, fun K _ x inside => by
        have := value_opposite lead x ▸ of_keepsSign below inside
        have := both K x inside; have := gap K x; grind⟩
    else throw lead

def allOn (n : Nat) (cell : List Form) (outputs : Array Formula) : (m : Nat) → Except Form
    { piece : Array Form // piece.size = m ∧ ∀ i < m, Agrees n cell (outputs.nth i) (piece.nth i) }
  | 0 => return ⟨#[], rfl, nofun⟩
  | m + 1 => do
    let ⟨piece, before⟩ ← allOn n cell outputs m
    let ⟨f, h⟩ ← (outputs.nth m).on n cell
    return ⟨piece.push f, by simp only [nth_push]; grind⟩

/-- A mean value theorem. On a segment within the cell, a weighted sum of the outputs rises no
faster than it does on one of the pieces. -/
def Covers (n : Nat) (outputs : Array Formula) (cell : List Form) (pieces : List (Array Form)) :
    Prop := ∀ (K : Type) [OrderedField K] (w p d : Nat → K) (most : K),
  (∀ piece ∈ pieces, (∑ i < outputs.size, w i * dot n (vector (piece.nth i)) d) ≤ most) →
  ∀ s t, s ≤ t → Inside n cell (fun j => p j + s * d j) → Inside n cell (fun j => p j + t * d j) →
    (∑ i < outputs.size, w i * (outputs.nth i).eval n fun j => p j + t * d j) -
      (∑ i < outputs.size, w i * (outputs.nth i).eval n fun j => p j + s * d j) ≤ (t - s) * most

theorem Covers.of_agrees {outputs cell piece}
    (h : ∀ i < outputs.size, Agrees n cell (outputs.nth i) (Array.nth piece i)) :
    Covers n outputs cell [piece] := fun K _ w p d most slow s t le first second => by
  refine Std.le_trans (Std.le_of_eq ?_) (mul_le_mul (by grind) (slow piece (by simp)))
  rw [← sum_sub, mul_sum]; refine sum_ext fun i hi => ?_
  rw [h i hi K _ first, h i hi K _ second, value_along, value_along]; grind

theorem crossing {a b s t : K} (le : s ≤ t) (differ : a + s * b < 0 ∧ 0 < a + t * b ∨
    0 < a + s * b ∧ a + t * b < 0) : ∃ r, s ≤ r ∧ r ≤ t ∧ a + r * b = 0 := by
  have steep : b ≠ 0 := by rintro rfl; simp only [Lean.Grind.Semiring.mul_zero] at differ; grind
  have root : a + -a / b * b = 0 := by grind
  generalize -a / b = r at root
  have rises (x y : K) (h : x ≤ y) : (0 ≤ b → x * b ≤ y * b) ∧ (0 ≤ -b → x * -b ≤ y * -b) :=
    ⟨fun pos => mul_le_mul_right pos h, fun pos => mul_le_mul_right pos h⟩
  have := rises s t le; have := rises r s; have := rises t r
  clear rises; exact ⟨r, by grind, by grind, root⟩

theorem Inside.between {cell} {p d : Nat → K} {s r t : K} (low : s ≤ r) (high : r ≤ t)
    (first : Inside n cell fun j => p j + s * d j) (second : Inside n cell fun j => p j + t * d j) :
    Inside n cell fun j => p j + r * d j := fun f mem => by
  have first := first f mem; have second := second f mem
  rw [value_along] at first second ⊢
  generalize dot n (vector f) d = b at *
  by_cases pos : 0 ≤ b
  · have := mul_le_mul_right pos low; grind
  · have := mul_le_mul_right (show 0 ≤ -b by grind) high; grind

theorem Covers.join {outputs cell cut above below} (up : Covers n outputs (cut :: cell) above)
    (down : Covers n outputs (opposite n cut :: cell) below) :
    Covers n outputs cell (above ++ below) := fun K _ w p d most slow s t le first second => by
  have up := up K w p d most fun piece mem => slow piece (by simp [mem])
  have down := down K w p d most fun piece mem => slow piece (by simp [mem])
  have side (f r) (inside : Inside n cell fun j => p j + r * d j)
      (h : 0 ≤ value n f fun j => p j + r * d j) : Inside n (f :: cell) fun j => p j + r * d j :=
    List.forall_mem_cons.2 ⟨h, inside⟩
  let level r := value n cut p + r * dot n (vector cut) d
  have onto (r) inside (h : 0 ≤ level r) := side cut r inside (by rwa [value_along])
  have under (r) inside (h : level r ≤ 0) := side (opposite n cut) r inside (by
    rw [value_opposite, value_along]; exact Lean.Grind.OrderedAdd.neg_nonneg_iff.2 h)
  clear slow side
  by_cases high : 0 ≤ level s ∧ 0 ≤ level t
  · exact up s t le (onto s first high.1) (onto t second high.2)
  by_cases low : level s ≤ 0 ∧ level t ≤ 0
  · exact down s t le (under s first low.1) (under t second low.2)
  have differ : level s < 0 ∧ 0 < level t ∨ 0 < level s ∧ level t < 0 := by
    clear up down onto under; clear_value level; grind
  obtain ⟨r, early, late, zero⟩ := crossing le differ
  have middle := first.between early late second
  have onAbove := onto r middle (Std.le_of_eq zero.symm)
  have onBelow := under r middle (Std.le_of_eq zero)
  rcases differ with ⟨a, b⟩ | ⟨a, b⟩
  · have := down s r early (under s first (Std.le_of_lt a)) onBelow
    have := up r t late onAbove (onto t second (Std.le_of_lt b))
    clear up down onto under; grind
  · have := up s r early (onto s first (Std.le_of_lt a)) onAbove
    have := down r t late onBelow (under t second (Std.le_of_lt b))
    clear up down onto under; grind

def mostCuts : Nat := 2 ^ 16
def piecesOf (n : Nat) (outputs : Array Formula) (cell : List Form) :
    (fuel : Nat) → Check { pieces // Covers n outputs cell pieces }
  | 0 => throw "a group has too many pieces"
  | fuel + 1 => match allOn n cell outputs outputs.size with
    | .ok ⟨piece, _, h⟩ => return ⟨[piece], .of_agrees h⟩
    | .error cut => do
      let above ← piecesOf n outputs (cut :: cell) fuel
      let below ← piecesOf n outputs (opposite n cut :: cell) fuel
      return ⟨above.1 ++ below.1, above.2.join below.2⟩

/-- How far output `i` moves between two points. -/
noncomputable def move (n : Nat) (outputs : Array Formula) (x y : Nat → K) (i : Nat) : K :=
  (outputs.nth i).eval n x - (outputs.nth i).eval n y

theorem Covers.moves {outputs pieces} (h : Covers n outputs [] pieces) (w x y : Nat → K) (most : K)
    (slow : ∀ piece ∈ pieces,
      (∑ i < outputs.size, w i * dot n (vector (piece.nth i)) fun j => x j - y j) ≤ most) :
    (∑ i < outputs.size, w i * move n outputs x y i) ≤ most := by
  have := h K w y (fun j => x j - y j) most slow 0 1 (by grind) nofun nofun
  rw [show (fun j => y j + 1 * (x j - y j)) = x by funext; grind,
    show (fun j => y j + 0 * (x j - y j)) = y by funext; grind, ← sum_sub] at this
  refine Std.le_trans (Std.le_of_eq (sum_ext fun i _ => ?_)) (Std.le_trans this ?_)
  · unfold move; grind
  · clear this slow; grind

/-- On each piece, factor · I − JᵀJ is diagonally dominant. -/
def stretchesAtMost (factor : Rat) (n : Nat) (outputs : Array Formula) :
    Test (∀ (K : Type) [OrderedField K] (x y : Nat → K),
      (∑ i < outputs.size, move n outputs x y i ^ 2) ≤ ⟦factor⟧ * dist2 n x y) := do
  let ⟨pieces, covers⟩ ← piecesOf n outputs [] mostCuts
  let gram (piece : Array Form) (a b : Nat) :=
    ∑ i < outputs.size, (piece.nth i).nth a * (piece.nth i).nth b
  let rest piece a b := (if a = b then factor else 0) - gram piece a b
  let ⟨dominant⟩ ← need (∀ piece ∈ pieces, ∀ a < n,
    (∑ b < n, ((rest piece a b).abs + (rest piece b a).abs)) ≤ 2 * 2 * rest piece a a)
    "a piece stretches more than the factor"
  proved fun K _ x y => by
    let z := move n outputs x y
    have := covers.moves (fun i => 2 * z i) x y
        ((∑ i < outputs.size, z i ^ 2) + ⟦factor⟧ * dist2 n x y) fun piece mem => by
      have form := quad_nonneg (n := n) (x := fun j => x j - y j)
          (M := fun a b => ⟦rest piece a b⟧) (fun _ _ _ _ => Near.abs _) fun a ha => by
        have := cast_le K (dominant piece mem a ha)
        simp only [ofRat_sum, ofRat_add, ofRat_mul, ofRat_two] at this; clear dominant; grind
      rw [quad_mix 1 (-1) (A := fun a b => if a = b then ⟦factor⟧ else 0)
          (B := fun a b => ⟦gram piece a b⟧) (by
            intros; simp only [rest, ofRat_sub, ofRat_ite, ofRat_zero]; clear dominant; grind),
        quad_scalar, quad_product (m := outputs.size) (A := fun i => vector (piece.nth i))
          (B := fun i => vector (piece.nth i)) (by intros; simp [gram]), ← dist2_eq] at form
      have cross := sum_le (n := outputs.size) fun i _ =>
        let s := dot n (vector (piece.nth i)) fun j => x j - y j
        show 2 * z i * s ≤ z i ^ 2 + s * s by
          have := sq_nonneg (z i - s); clear_value s z; clear dominant form; grind
      rw [sum_add] at cross; clear dominant; grind
    rw [sum_ext (g := fun i => 2 * z i ^ 2) (by intros; clear dominant this; grind), ← mul_sum]
      at this
    clear dominant; grind

/-- Of one variable. The weighted sum of the outputs has a slope of at least 1 on each piece. -/
def keepsAtLeast (factor : Rat) (outputs : Array Formula) (weights : Array Rat) :
    Test (∀ (K : Type) [OrderedField K] (x y : Nat → K),
      ⟦factor⟧ * dist2 1 x y ≤ ∑ i < outputs.size, move 1 outputs x y i ^ 2) := do
  let ⟨pieces, covers⟩ ← piecesOf 1 outputs [] mostCuts
  let ⟨rises⟩ ← need (∀ piece ∈ pieces,
    1 ≤ ∑ i < outputs.size, weights.nth i * (piece.nth i).nth 0) "a slope is below 1"
  let ⟨⟨pos, short⟩⟩ ← need (0 ≤ factor ∧ factor * (∑ i < outputs.size, weights.nth i ^ 2) ≤ 1)
    "the factor is too large for the weights"
  proved fun K _ x y => by
    have single (f : Nat → K) : sum 1 f = f 0 := by rw [sum_succ, sum_zero]; grind
    rw [dist2, single]
    generalize hd : x 0 - y 0 = d
    have along := covers.moves (fun i => -d * vector weights i) x y (-d ^ 2) fun piece mem => by
      have := mul_le_mul (sq_nonneg d) (cast_le K (rises piece mem))
      simp only [ofRat_one, ofRat_sum, ofRat_mul, ofRat_nth] at this
      rw [sum_ext (g := fun i => -d ^ 2 * (vector weights i * vector (piece.nth i) 0)) fun i _ => by
        rw [dot, single, hd]; clear rises this; grind, ← mul_sum]
      clear rises; grind
    have pos := cast_nonneg K pos
    have short := mul_le_mul (mul_nonneg pos (sq_nonneg d)) (cast_le K short)
    simp only [ofRat_one, ofRat_sum, ofRat_mul, ofRat_sq, ofRat_nth] at short
    have along := mul_le_mul pos along
    generalize (⟦factor⟧ : K) = a, move 1 outputs x y = z at *
    have square := sum_nonneg (n := outputs.size) fun i _ =>
      sq_nonneg (z i - a * d * vector weights i)
    rw [sum_ext (g := fun i => z i ^ 2 + 2 * a * (-d * vector weights i * z i) +
      a ^ 2 * d ^ 2 * vector weights i ^ 2) (by intros; clear rises square; grind),
      sum_add, sum_add, ← mul_sum, ← mul_sum] at square
    clear rises single; grind

end Hullproof.Cells
