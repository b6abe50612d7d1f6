import Hullproof.Meaning.Pairs
import Hullproof.Pairs.Gains
import Hullproof.Pairs.Intervals
import Hullproof.Pairs.Squares
import Hullproof.Regions.Tokens
/-! The tokens `d` and `g`, which prove a ratio for all pairs of inputs of a branch. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {S T : Run g none → Prop}

def Ratio.HoldsOn (r : Ratio) (S : Run g none → Prop) : Prop :=
  ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y → r.Compares g x y →
    r.Holds g x y
def Ratio.Fits (r : Ratio) (g : Graph) : Prop := 0 < g.width 0 ∧ 0 < g.width r.node ∧
  match r.measure with
  | .slope input value => input < g.width 0 ∧ value < g.width r.node
  | _ => 0 ≤ r.bound
instance (r : Ratio) (g) : Decidable (r.Fits g) := by
  unfold Ratio.Fits; cases r.measure <;> exact inferInstance

/-- What a claim knows of the changes of the input in its region. -/
structure Directions (S : Run g none → Prop) where
  moves : Nat → Bool
  fixed : ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
    ∀ j < g.width 0, moves j = false → y j = x j
  /-- Rows of which each change is a linear combination. -/
  span : Option { rows : Array Vec // ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x →
    Inside S y → ∃ θ : Nat → K,
      ∀ j < g.width 0, y j - x j = ∑ a < rows.size, (rows.nth a).val j * θ a }

/-- ";2:17:3/4;4:0:1" -/
def readLoose (g : Graph) (last : Nat) (withMultipliers : Bool) (text : ByteArray) :
    Check (List (Nat × Nat) × Array Rat) := do
  require (text.isEmpty || peek text 0 == ';') "a token is malformed"
  let parts ← (if text.isEmpty then #[] else splitOn (afterFirst text) ';').mapM fun part => do
    match withMultipliers, (splitOn part ':').toList with
    | true, [node, place, d] =>
      return (← placeOfChoice (g.kind · |>.places false) (last + 1) node place, ← parseNumber d)
    | false, [node, place] =>
      return (← placeOfChoice (g.kind · |>.places false) (last + 1) node place, 1)
    | _, _ => throw "a place is malformed"
  require (parts.all (0 < ·.2)) "a multiplier is not above 0"
  let places := parts.toList.map (·.1)
  require (increases (places.map fun (v, place) => v * 2 ^ 64 + place))
    "the places are out of order"
  return (places, parts.map (·.2))

section
variable (r : Ratio) (steps : Array Step) (places : List (Nat × Nat))
  (explained : ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
    ∃ σ, Explain steps g r.node (g.change y x) σ)

/-- The first variables are the inputs' changes, of which only some may differ from 0. -/
def onInputs (moves : Nat → Bool) :
    Check { M : Changes // M.base = g.width 0 ∧ ∀ (K : Type) [FieldFor g K] (x y : Nat → K),
      Inside S x → Inside S y → (∀ j < g.width 0, moves j = false → y j = x j) →
      ∃ ξ, Same (g.width 0) ξ (fun j => y j - x j) ∧
        M.Fits (g.width 0) (g.width r.node) (fun j => y j - x j) (g.change y x r.node) ξ } := do
  let ⟨M, base, h⟩ ← modelOf g steps places r.node (g.width 0) fun j a =>
    if j = a ∧ moves j then 1 else 0
  return ⟨M, base, fun K _ x y hx hy fixed => by
    obtain ⟨σ, steps⟩ := explained K x y hx hy
    have input : g.change y x 0 = fun j => y j - x j := by funext j; simp [Graph.change]
    refine input ▸ h K _ σ _ steps fun j hj => ?_
    rw [sum_only hj fun a _ ne => by simp [Ne.symm ne, Lean.Grind.Semiring.zero_mul], input]
    have := fixed j hj; clear h fixed explained steps input
    cases e : moves j <;> simp <;> grind⟩

def squaresOn (D : Directions S) (sign bound : Rat) (multipliers : Array Rat) :
    Test (∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
      ⟦sign⟧ * dist2 (g.width r.node) (g.value y r.node) (g.value x r.node) ≤
        ⟦sign⟧ * (⟦bound⟧ * dist2 (g.width 0) y x)) := do
  let n := g.width 0
  match D.span with
  | none =>
    let ⟨M, _, fits⟩ ← onInputs r steps places explained D.moves
    let ⟨h⟩ ← M.boundSquares (g.width 0) (g.width r.node) sign bound multipliers
      fun j => j < n && !D.moves j
    proved fun K _ x y hx hy => (fits K x y hx hy (D.fixed K x y hx hy)).elim fun ξ fits => by
      rw [dist2_eq, dist2_eq]; exact h K _ _ ξ fits.2
  | some ⟨rows, spans⟩ =>
    let ⟨M, _, fits⟩ ← modelOf g steps places r.node rows.size fun j a => (rows.nth a).nth j
    let ⟨h⟩ ← M.boundSquares (g.width 0) (g.width r.node) sign bound multipliers fun _ => false
    proved fun K _ x y hx hy => by
      obtain ⟨σ, steps⟩ := explained K x y hx hy
      obtain ⟨θ, same⟩ := spans K x y hx hy
      have input : g.change y x 0 = fun j => y j - x j := by funext j; simp [Graph.change]
      obtain ⟨ξ, _, fits⟩ := fits K _ σ θ steps (input ▸ same)
      rw [dist2_eq, dist2_eq]; exact h K _ _ ξ (input ▸ fits)
end

theorem within_of_squares {n m : Nat} {x y a b : Nat → K} {B e : K} (pos : 0 < B) (some : 0 < m)
    (count : ∃ M : K, 0 < M ∧ (∑ _i < m, (1 : K)) = M ∧ M * B ^ 2 * dist2 n y x ≤ dist2 m b a)
    (near : Within m a b (B * e)) : Within n x y e := fun j hj => by
  obtain ⟨M, many, count, kept⟩ := count
  have nonneg : 0 ≤ e := le_of_mul_le pos (by have := (near 0 some).nonneg; clear near kept; grind)
  have after : dist2 m b a ≤ M * (B * e) ^ 2 := by
    rw [← count, sum_mul]; refine sum_le fun i hi => ?_
    have := (show Near (b i - a i) 0 (B * e) by
      have := near i hi; clear near kept; unfold Near at *; grind).square.2.2
    clear near kept; grind
  have own := le_sum (f := fun j => (y j - x j) ^ 2) (fun _ _ => sq_nonneg _) hj
  have all : dist2 n y x ≤ e ^ 2 :=
    le_of_mul_le (mul_pos many (mul_pos pos pos)) (by clear near own; grind)
  clear near kept after count; unfold dist2 at all
  exact ⟨le_of_sq_le nonneg (by grind), le_of_sq_le nonneg (by grind)⟩
theorem sum_ones (m : Nat) : (∑ _i < m, (1 : K)) = ⟦(m : Nat)⟧ := by
  induction m <;> simp_all [sum_succ]

def Branch.closePairs (b : Branch S) (stages : Stages g) (r : Ratio) (fits : r.Fits g)
    (D : Directions S) (byIntervals : Bool) (text : ByteArray) : Test (r.HoldsOn S) := do
  require (r.node < b.ranges.size) s!"node {r.node} has no bounds yet"
  require (!byIntervals || r.measure matches .slope ..) "the measure is no slope"
  let (places, multipliers) ← readLoose g r.node
    (r.measure matches .euclidean || r.measure matches .max && !r.isMost) text
  let ⟨steps, explained⟩ ← b.steps stages places r.node
  let beyond := "the branch's bound is beyond the claim's"
  match measure : r.measure, most : r.isMost with
  | .euclidean, isMost =>
    let ⟨h⟩ ← squaresOn r steps places explained D (if isMost then 1 else -1) r.bound multipliers
    proved fun K _ x y hx hy _ => by
      have := h K x y hx hy; clear h explained fits
      rw [dist2_comm, dist2_comm (x := y)] at this
      simp only [Ratio.Holds, measure, most]; cases isMost <;> simp at this ⊢ <;> grind
  | .max, false =>
    let ⟨pos⟩ ← need (0 < r.bound) "the bound is 0"
    let ⟨h⟩ ← squaresOn r steps places explained D (-1) (g.width r.node * r.bound ^ 2) multipliers
    proved fun K _ x y hx hy _ => by
      simp only [Ratio.Holds, measure, most]
      refine fun e => within_of_squares (cast_pos K pos) fits.2.1
        ⟨_, cast_pos K (Rat.natCast_pos.2 fits.2.1), sum_ones _, ?_⟩
      have := h K x y hx hy; clear h explained fits
      simp only [ofRat_neg, ofRat_one, ofRat_mul, ofRat_sq] at this; grind
  | .max, true =>
    let ⟨M, base, model⟩ ← onInputs r steps places explained D.moves
    let ⟨h⟩ ← each (g.width r.node) (P := fun i => ∀ (K : Type) [OrderedField K] (ξ : Nat → K) e,
        M.Limited ξ → 0 ≤ e → (∀ j < M.base, Near (ξ j) 0 e) →
          dot M.size (M.changes.nth i).val ξ ≤ ⟦r.bound⟧ * e) fun i _ => do
      let ⟨own, h⟩ ← M.mostOnCube (M.changes.nth i)
      let ⟨le⟩ ← need (own ≤ r.bound) beyond
      proved fun K _ ξ e limited pos near =>
        Std.le_trans (h K ξ e limited pos near) (mul_le_mul_right pos (cast_le K le))
    proved fun K _ x y hx hy _ => by
      have side (x y : Nat → K) (hx : Inside S x) (hy : Inside S y) (e : K)
          (near : Within (g.width 0) x y e) (i) (hi : i < g.width r.node) :
          g.change y x r.node i ≤ ⟦r.bound⟧ * e := by
        obtain ⟨ξ, same, fit⟩ := model K x y hx hy (D.fixed K x y hx hy)
        refine fit.changes i hi ▸ h i hi K ξ e fit.limits (near 0 fits.1).nonneg fun j hj => ?_
        have own := near j (base ▸ hj); rw [same j (base ▸ hj)]
        clear h model explained near same fit fits; unfold Near at *; grind
      simp only [Ratio.Holds, measure, most]
      exact fun e near i hi => ⟨side y x hy hx e (fun j hj => (near j hj).symm) i hi,
        side x y hx hy e near i hi⟩
  | .slope input value, isMost =>
    have inRange : input < g.width 0 ∧ value < g.width r.node := by
      have := fits.2.2; rwa [measure] at this
    let sign : Rat := if isMost then 1 else -1
    let found : Check { own : Rat // ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x →
        Inside S y → (∀ j < g.width 0, j ≠ input → x j = y j) → 0 ≤ y input - x input →
        ⟦sign⟧ * g.change y x r.node value ≤ ⟦own⟧ * (y input - x input) } :=
      if byIntervals then do
        let ⟨all, _, h⟩ ← endsAlong g steps r.node input
        let ends := (all.nth r.node).nth value
        return ⟨if isMost then ends.2 else -ends.1, fun K _ x y hx hy others pos => by
          obtain ⟨σ, explained⟩ := explained K x y hx hy
          have : ⟦ends.1⟧ * (y input - x input) ≤ g.change y x r.node value ∧
              g.change y x r.node value ≤ ⟦ends.2⟧ * (y input - x input) :=
            h r.node (Nat.lt_succ_self _) value inRange.2
             ⟨K, _, σ, _, pos, explained, fun j hj => by
              have := others j hj; simp only [Graph.change, Graph.value_zero]
              clear h others explained; grind⟩
          clear h others explained; clear_value ends; cases isMost <;> simp [sign] <;> grind⟩
      else do
        let ⟨M, base, model⟩ ← onInputs r steps places explained (· == input)
        let row := M.changes.nth value
        let ⟨own, h⟩ ← M.mostAlong (.mix M.size sign row 0 row) input (base ▸ inRange.1)
        return ⟨own, fun K _ x y hx hy others pos => by
          obtain ⟨ξ, same, fit⟩ :=
            model K x y hx hy fun j hj ne => (others j hj (by simpa using ne)).symm
          have := h K ξ fit.limits (same _ inRange.1 ▸ pos) fun j hj ne => by
            rw [same j (base ▸ hj)]
            simp only [others j (base ▸ hj) ne, Lean.Grind.AddCommGroup.sub_self]
          rwa [Vec.dot_mix, ofRat_zero, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero,
            ← fit.changes _ inRange.2, same _ inRange.1] at this⟩
    let ⟨own, h⟩ ← found
    let ⟨le⟩ ← need (own ≤ sign * r.bound) beyond
    proved fun K _ x y hx hy compares => by
      simp only [Ratio.Compares, measure] at compares
      have pos : 0 ≤ y input - x input := by have := compares.2; clear h compares; grind
      have := Std.le_trans (h K x y hx hy compares.1 pos) (mul_le_mul_right pos (cast_le K le))
      clear_value found; clear h explained compares le found fits
      simp only [Ratio.Holds, measure, most]
      cases isMost <;> simp [sign, Graph.change] at this ⊢ <;> grind

end Hullproof
