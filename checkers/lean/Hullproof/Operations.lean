import Hullproof.Operations.Affine
import Hullproof.Operations.Curve
import Hullproof.Operations.Difference
import Hullproof.Operations.Input
import Hullproof.Operations.Largest
import Hullproof.Operations.Product
import Hullproof.Operations.Rectifier
import Hullproof.Operations.Staircase
/-! The list of operations. All else reaches them through `Graph.kind`. -/
namespace Hullproof

def readers : List Reader :=
  [Affine.reader, Rectifier.reader, Largest.reader, Curve.reader, Staircase.reader, Product.reader,
    Difference.reader]

def Graph.kindOf (g : Graph) (v : Nat) : (own : Operation) → (g.nth v).operation = own → Kind g v
  | .input, _ => Input.kind g v
  | .affine _, h => Affine.kind h
  | .rectifier _, h => Rectifier.kind h
  | .largest .., h => Largest.kind h
  | .curve .., h => Curve.kind h
  | .staircase .., h => Staircase.kind h
  | .product .., h => Product.kind h
  | .difference .., h => Difference.kind h
def Graph.kind (g : Graph) (v : Nat) : Kind g v := g.kindOf v _ rfl

instance {g v} (kind : Kind g v) : Decidable kind.Fits := kind.test ()
abbrev Graph.Ordered (g : Graph) : Prop := ∀ v < g.size, 0 < v → (g.kind v).Fits
theorem Graph.Ordered.fits {g : Graph} (ordered : g.Ordered) {v own} (inside : g.Inner v)
    (kind : (g.nth v).operation = own) : (g.kindOf v own kind).Fits := by
  subst kind; exact ordered v inside.1 inside.2
def Graph.Ordered.laws {g : Graph} (ordered : g.Ordered) {v} (inside : g.Inner v) :
    Laws g v (g.kind v).step :=
  (g.kind v).laws inside (ordered v inside.1 inside.2)

end Hullproof
