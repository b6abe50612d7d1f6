import Hullproof.Evaluation
/-! What every rule is given, and what it must return. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

/-- A statement with its proof, in every linearly ordered field. -/
structure Proved (c : Subject) where
  statement : Statement
  holds : ∀ (K : Type) [OrderedField K], statement.Holds K c

structure Given (c : Subject) where
  version : Nat
  ordered : c.graph.Ordered
  kept : { all // all = (c.images ordered (c.deepest + 1)).1 }
  /-- What the earlier claims proved, the latest first. -/
  facts : List (Proved c)

/-- A rule reads one claim. It can accept only by proving the statements that it returns, the latest
first. -/
abbrev Rule := ∀ {c : Subject}, Given c → Json → Check (List (Proved c))

variable {c : Subject}
def Given.images (given : Given c) (depth : Nat) : Matrix := (given.kept.1.nth depth).get
theorem Given.images_spec (given : Given c) {depth i} (hd : depth < c.deepest + 1)
    (hi : i < c.count) :
    Same (K := K) (c.width depth) ((given.images depth).row i) (c.image depth i) := by
  rw [images, given.kept.2]; exact (c.images ..).2.2 K depth hd i hi

def Subject.needPoints (c : Subject) : Check Unit := require (c.count > 0) "there are no points"
def Subject.needNetwork (c : Subject) : Check Unit := require (c.deepest > 0) "there is no network"
def Subject.needLayers (c : Subject) : Test (c.layers.size ≠ 0) := need _ "there are no layers"
def Subject.readDepth (c : Subject) (claim : Json) : Check { depth // depth < c.deepest + 1 } := do
  c.needPoints
  return (← claim.optional "depth" (index _)).getD ⟨0, by omega⟩

def Subject.readPrecision (c : Subject) (claim : Json) : Check (Option Precision) := do
  c.needNetwork
  let p ← claim.optional "precision" precision
  let g := c.graph
  if let some p := p then g.size.forM fun v _ => (g.kind v).requireModel p
  return p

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
