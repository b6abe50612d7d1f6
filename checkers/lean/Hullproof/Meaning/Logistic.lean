import Hullproof.Meaning.Core
/-! # Claims about a logistic regression

They are about the directions in which its coefficients can move without fitting any row worse. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- A logistic regression has a class and a term for each coefficient. Term 0 is 1, and term j + 1
is coordinate j. -/
abbrev Model := Array (Nat × Nat)
def Subject.term (c : Subject) (i t : Nat) : Rat := if t = 0 then 1 else c.points.entry i (t - 1)
/-- How far the score of point `i`'s own class leads that of class `k`, with the coefficients β. -/
def Model.lead (m : Model) (c : Subject) (β : Nat → K) (i k : Nat) : K :=
  let score k := ∑ j < m.size, if (m.nth j).1 = k then β j * ⟦c.term i (m.nth j).2⟧ else 0
  score (c.labels.nth i) - score k
def Model.Improves (m : Model) (c : Subject) (β : Nat → K) : Prop :=
  ∀ i < c.count, ∀ k < c.classes.size, 0 ≤ m.lead c β i k
variable (K) in
/-- The terms are linearly independent on the points, so the leads determine the coefficients. -/
def Model.Independent (m : Model) (c : Subject) : Prop :=
  ∀ β : Nat → K, (∀ i < c.count, ∀ k < c.classes.size, m.lead c β i k = 0) → ∀ j < m.size, β j = 0
inductive Estimate | finite | notFinite | rises | falls | eitherWay

namespace Says
variable (K) (c : Subject)

/-- A combination of the terms is 0 at every point. -/
def aliased (w : Array Rat) : Prop :=
  (∃ t < c.inputs + 1, w.nth t ≠ 0) ∧
  ∀ i < c.count, (∑ t < c.inputs + 1, w.nth t * c.term i t) = 0

/-- `beaten`ᵢ lists the classes on which point `i` can gain while no point loses on any. -/
def separated (m : Model) (beaten : Array (List Nat)) : Prop :=
  m.Independent K c ∧ ∀ i < c.count, ∀ k < c.classes.size,
    k ∈ beaten.nth i ↔ ∃ β : Nat → K, m.Improves c β ∧ 0 < m.lead c β i k

/-- The ways in which coefficient `j` can move. -/
def estimate (m : Model) (j : Nat) (e : Estimate) : Prop :=
  let Up := ∃ β : Nat → K, m.Improves c β ∧ 0 < β j
  let Down := ∃ β : Nat → K, m.Improves c β ∧ β j < 0
  m.Independent K c ∧ match e with
  | .finite => ¬Up ∧ ¬Down
  | .notFinite => Up ∨ Down
  | .rises => Up ∧ ¬Down
  | .falls => ¬Up ∧ Down
  | .eitherWay => Up ∧ Down

end Says
end Hullproof
