import Hullproof.Reading.Values
import Hullproof.Regions.Rule
import Hullproof.RunErrors
/-! What an operation must provide, for a node `v` of a graph `g`. -/
namespace Hullproof

/-- The key that marks an operation's nodes, the version of the format that it needs, and how such
a node is read, given the certificate's version and the earlier nodes. -/
structure Reader where (key : String) (since : Nat) (read : Nat → Graph → Json → Check Node)

structure Laws (g : Graph) (v : Nat) (step : Array Vec → Vec) where
  isLocal : g.Local v
  step_spec : (g.nth v).enclosed = false → ∀ (K : Type) [OrderedField K] (z : Array Vec),
    Same (K := K) (g.width v) (step z).val (g.exact (g.nth v) fun u => (z.nth u).val)
  /-- Its gain and offset, for the drift. -/
  growth : (g.nth v).enclosed = false → { found : Rat × Rat // g.Grows v found.1 found.2 }
  /-- The node whose stretch it has without a claim. -/
  keepsStretch : Unit → Option { u // u < v ∧ g.Stretches u v 1 }
  /-- Its squared stretch, from the stretches of nodes and the norms of its operands. -/
  stretch : ((u : Nat) → Check (Stretch g u)) →
    ((k : Nat) → Check (Norm g (g.width v) ((g.nth v).operands.nth k))) →
    Check { square // g.Stretches 0 v square }
  errors : ∀ {p x point}, Known g p x point v → Check (KnownNode g p x point v)
  /-- On a grid of this step, or in fractions if that is 0. -/
  region : Rat → RegionRule g v

structure Kind (g : Graph) (v : Nat) where
  /-- Its values, from those of the earlier nodes, unless it is enclosed. -/
  step : Array Vec → Vec
  /-- The node whose bounds give its own, if it has none. -/
  follows : Option Nat
  /-- How many it has for choices, given whether the region has a shape. -/
  places : Bool → Nat
  /-- It fits the nodes that it reads. -/
  Fits : Prop
  test : Unit → Decidable Fits
  laws : g.Inner v → Fits → Laws g v step

end Hullproof
