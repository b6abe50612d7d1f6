import Hullproof.Enclosures
import Hullproof.Meaning
/-! What every rule is given, and what it must return. -/
namespace Hullproof
open Json

/-- A statement with its proof, in every field that suits the network. -/
structure Proved (c : Subject) where
  statement : Statement
  holds : ∀ (K : Type) [FieldFor c.graph K], statement.Holds K c

structure Given (c : Subject) where
  version : Nat
  /-- The nodes' rules in fractions. -/
  stages : Stages c.graph
  /-- The same on each grid, by its binary places, so that many claims round the weights once. -/
  grids : Array (Thunk (Stages c.graph))
  kept : Array (Thunk (Check ((depth : Nat) × Images c depth)))
  /-- What the earlier claims proved, the latest first. -/
  facts : List (Proved c)

/-- A rule reads one claim. It can accept only by proving the statements that it returns, the latest
first. -/
abbrev Rule := ∀ {c : Subject}, Given c → Json → Check (List (Proved c))

variable {c : Subject}
theorem Given.ordered (given : Given c) : c.graph.Ordered := given.stages.ordered
def Given.enclosures (given : Given c) (depth : Nat) : Check (Images c depth) := do
  let some cell := given.kept[depth]? | throw s!"there is no depth {depth}"
  let ⟨own, images⟩ ← cell.get
  if same : own = depth then return same ▸ images else throw s!"there is no depth {depth}"

/-- Images whose enclosures are single points. -/
abbrev ExactImages (c : Subject) (depth : Nat) := { images : Images c depth // images.error = 0 }
def Given.images (given : Given c) (depth : Nat) : Check (ExactImages c depth) := do
  let images ← given.enclosures depth
  let ⟨exact⟩ ← need (images.error = 0) (enclosedNode depth)
  return ⟨images, exact⟩
abbrev ExactImages.points {depth} (images : ExactImages c depth) : Matrix := images.1.middles
theorem ExactImages.same {K : Type} [FieldFor c.graph K] {depth i} (images : ExactImages c depth)
    (hi : i < c.count) : Same (K := K) (c.width depth) (images.points.row i) (c.image depth i) :=
  fun _ hj => (images.2 ▸ images.1.near K hi hj).eq.symm

def Subject.needPlain (c : Subject) : Test (c.graph.Plain (c.graph.size - 1)) :=
  let g := c.graph
  need (g.Plain (g.size - 1)) (enclosedNode (g.findIdx (·.enclosed)))
def Subject.needPoints (c : Subject) : Check Unit := require (c.count > 0) "there are no points"
def Subject.needNetwork (c : Subject) : Check Unit := require (c.deepest > 0) "there is no network"
def Subject.needLayers (c : Subject) : Test (c.layers.size ≠ 0) := need _ "there are no layers"
def Subject.readDepth (c : Subject) (claim : Json) : Check Nat := do
  c.needPoints
  return ((← claim.optional "depth" (index (c.deepest + 1))).map (·.1)).getD 0

def Subject.readSet (c : Subject) (json : Json) : Check Selection := do
  if json.has "rows" then json.allow "rows"; .rows <$> json.field "rows" (distinct c.count)
  else json.allow "classes"; .classes <$> json.field "classes" (distinct c.classes.size)
def Subject.members (c : Subject) : Selection → List Nat
  | .classes list => (List.range c.count).filter (c.labels.nth · ∈ list)
  | .rows list => list.filter (· < c.count)
instance (set i) : Decidable (c.Has set i) := by
  cases set <;> exact inferInstanceAs (Decidable (_ ∧ _ ∈ _))
theorem Subject.mem_members {set i} : i ∈ c.members set ↔ c.Has set i := by
  cases set <;> simp [members, Has, And.comm]
/-- The one class of some rows. -/
def Subject.classOf (c : Subject) (rows : List Nat) : Check Nat := do
  let first :: rest := rows | throw "a list of rows is empty"
  require (rest.all (c.labels.nth · == c.labels.nth first)) "a list has rows of two classes"
  return c.labels.nth first

end Hullproof
