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

def Graph.kind (g : Graph) (v : Nat) : Kind g v :=
  match h : (g.nth v).operation with
  | .input => Input.kind g v
  | .affine _ => Affine.kind h
  | .rectifier _ => Rectifier.kind h
  | .largest .. => Largest.kind h
  | .curve .. => Curve.kind h
  | .staircase .. => Staircase.kind h
  | .product .. => Product.kind h
  | .difference .. => Difference.kind h

instance {g v} (kind : Kind g v) : Decidable kind.Fits := kind.test ()
abbrev Graph.Ordered (g : Graph) : Prop := ∀ v < g.size, 0 < v → (g.kind v).Fits
def Graph.Ordered.laws {g : Graph} (ordered : g.Ordered) {v} (inside : g.Inner v) :
    Laws g v (g.kind v).step :=
  (g.kind v).laws inside (ordered v inside.1 inside.2)

end Hullproof
