import Hullproof.Curves.Arcs
import Hullproof.Curves.Lines
import Hullproof.Curves.Treads
/-! The lines of a piece of a curve or of a staircase. -/
namespace Hullproof

def curveLines (bits : Nat) (f : Curve) (l u : Rat) (heights : Option (Rat × Rat)) :
    Check (Piece.Lines ⟨.curve f, l, u, heights⟩) := do
  let ε := mkRat 1 (2 ^ 32)
  if domain : inDomain f l u then
    let k ← constants.get
    let ⟨corners, h⟩ ← covering k bits f domain
    -- The vertical tangent of the root meets the next one right above 0, which the slopes must see.
    let top := if f = .sqrt ∧ l = 0 then [(0, -(jetAt k bits f (u / 16)).high)] else []
    return ⟨(corners.append ⟨[], top⟩).lines l u ε,
      fun K _ _ t has => ((h K t has.1).left _).lines has.1 ε⟩
  else match known : heights with
    | some (low, high) => return ⟨(Corners.box l u low high).lines l u ε, fun _ _ _ _ has =>
      (Corners.Cover.box has.1 (has.2 (low, high) known)).lines has.1 ε⟩
    | none => throw "an argument may leave the domain of its curve"

def staircaseLines (f : Staircase) (l u : Rat) (heights : Option (Rat × Rat)) :
    Piece.Lines ⟨.staircase f, l, u, heights⟩ :=
  let a := heights.elim (levelAt f l) fun ends => max (levelAt f l) ends.1.ceil
  let b := max a (heights.elim (levelAt f u) fun ends => min (levelAt f u) ends.2.floor)
  let ends := treadEnds f l u a b
  let left := least ends (·.1); let right := least ends (-·.1)
  ⟨Corners.lines ⟨ends, ends.map fun p => (p.1, -p.2)⟩ left (-right) (mkRat 1 (2 ^ 12)),
      fun K _ _ t has => by
    have between : levelAt f l ≤ _ ∧ _ ≤ levelAt f u := staircase_between has.1
    have levels : levelAt f l ≤ a ∧ b ≤ max a (levelAt f u) ∧
        a ≤ staircase f t ∧ staircase f t ≤ b := by
      clear_value left right ends
      cases heights with
      | none => simp only [a, b, Option.elim]; omega
      | some own =>
        have inside := has.2 own rfl
        have := Rat.ceil_le_iff.2 (le_of_cast inside.1)
        have := Rat.le_floor_iff.2 (le_of_cast inside.2)
        simp only [a, b, Option.elim]; omega
    have over sign := over_treadEnds (l := l) (u := u) sign has.1 levels.1 levels.2.1 levels.2.2
    clear between levels has
    refine Corners.Cover.lines ⟨fun s m h => ?_, fun s m h => ?_⟩ ⟨?_, ?_⟩ _
    · simpa [Lean.Grind.Semiring.one_mul, Unary.apply] using over 1 s m (by simpa [ends] using h)
    · have := over (-1) s m fun p hp => by
        simpa [Rat.neg_mul] using h _ (List.mem_map_of_mem hp)
      simpa [Lean.Grind.Ring.neg_mul, Lean.Grind.Semiring.one_mul, Unary.apply] using this
    · have := over 0 (-1) left fun p hp => Rat.le_trans (left.2 p hp) (by clear over hp; grind)
      clear over; simp at this; clear_value left right; grind
    · have := over 0 1 right fun p hp => Rat.le_trans (right.2 p hp) (by clear over hp; grind)
      clear over; simp at this ⊢; clear_value left right; grind⟩

def Piece.findLines (bits : Nat) : (piece : Piece) → Check piece.Lines
  | ⟨.curve f, l, u, heights⟩ => curveLines bits f l u heights
  | ⟨.staircase f, l, u, heights⟩ => return staircaseLines f l u heights

end Hullproof
