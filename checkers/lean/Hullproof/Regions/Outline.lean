import Hullproof.Algebra.Field
/-! Lines below and above a curve or a staircase on one interval. They are costly to find, so a
branch keeps them. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- The lines below a graph: the height at 0 for each slope, and the slopes at the positions 0, 1/2
and 1. -/
structure Side where (intercept : Rat → Rat) (first middle last : Rat)

/-- `upper` has the lines below the negative of the graph. `steepest` is the largest magnitude of
their six slopes. -/
structure Lines where (left right : Rat) (lower upper : Side) (steepest : Rat)
structure Lines.Hold (lines : Lines) (t y : K) : Prop where
  inside : ⟦lines.left⟧ ≤ t ∧ t ≤ ⟦lines.right⟧
  lower : ∀ s, ⟦lines.lower.intercept s⟧ ≤ y - ⟦s⟧ * t
  upper : ∀ s, ⟦lines.upper.intercept s⟧ ≤ -y - ⟦s⟧ * t

inductive Unary | curve (f : Curve) | staircase (f : Staircase)
deriving DecidableEq
noncomputable def Unary.apply (f : Unary) (t : K) : K := match f with
  | .curve f => Hullproof.curve f t
  | .staircase f => ⟦Hullproof.staircase f t⟧

/-- The graph of `f` from `lower` to `upper`, and between the `heights` if there are some. -/
structure Piece where (f : Unary) (lower upper : Rat) (heights : Option (Rat × Rat))
deriving DecidableEq
def Piece.Has (piece : Piece) (t : K) : Prop :=
  (⟦piece.lower⟧ ≤ t ∧ t ≤ ⟦piece.upper⟧) ∧
    ∀ ends ∈ piece.heights, ⟦ends.1⟧ ≤ piece.f.apply t ∧ piece.f.apply t ≤ ⟦ends.2⟧

abbrev Piece.Lines (piece : Piece) :=
  { lines : Hullproof.Lines // ∀ (K : Type) [OrderedField K] [Lawful K] (t : K),
    piece.Has t → lines.Hold t (piece.f.apply t) }
structure Outline where (piece : Piece) (lines : Thunk (Except String piece.Lines))

end Hullproof
