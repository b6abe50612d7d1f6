import Hullproof.Grid.Affine
import Hullproof.Grid.Areas
import Hullproof.Grid.Largest
import Hullproof.Grid.Planes
import Hullproof.Grid.Rectifier
import Hullproof.Operations
/-! The rules of all nodes, in fractions or on one grid. Each is made when it is first needed. -/
namespace Hullproof
variable {g : Graph}

def RegionRule.missing (v : Nat) : RegionRule g v :=
  { bounds := fun _ => throw s!"there is no node {v}"
    pull := fun _ _ _ => throw s!"there is no node {v}" }

/-- An enclosed node needs no rule of its own here, since its planes give one. -/
def Graph.gridRule (ordered : g.Ordered) (layouts : Layouts g) (bits v : Nat)
    (general : RegionRule g v) : GridRule g bits v :=
  if inside : g.Inner v then
    have fits {own} := ordered.fits (own := own) inside
    match kind : (g.nth v).operation with
    | .affine _ => Affine.onGrid ⟨kind, inside, fits kind⟩ layouts bits
    | .rectifier _ => Rectifier.onGrid ⟨kind, inside, (fits kind).1, (fits kind).2⟩ bits
    | .largest .. => Largest.onGrid ⟨kind, inside, fits kind⟩ bits
    | _ => general.onGrid bits
  else general.onGrid bits

structure GridNode (g : Graph) (bits v : Nat) where
  (layout : Check (Layout (g.width v))) (rule : GridRule g bits v)
structure Grid (g : Graph) where
  (bits : Nat) (layouts : Layouts g) (cells : Array (Thunk ((v : Nat) × GridNode g bits v)))
@[noinline] def GridNode.missing (bits v : Nat) : GridNode g bits v :=
  ⟨throw s!"there is no node {v}", .failing s!"there is no node {v}"⟩
@[always_inline, inline] def Grid.get (grid : Grid g) (v : Nat) : GridNode g grid.bits v :=
  if h : v < grid.cells.size then
    let ⟨u, node⟩ := grid.cells[v].get
    if same : u = v then same ▸ node else .missing _ v
  else .missing _ v

structure Stages (g : Graph) where
  (cells : Array (Thunk ((v : Nat) × RegionRule g v))) (grid : Option (Grid g))
  /-- By node, as its `Kind` has them for a region without a shape. -/
  (follows : Array (Option Nat)) (places : Array Nat)
  ordered : g.Ordered
/-- Of the grid, or 0. -/
def Stages.step (stages : Stages g) : Rat := stages.grid.elim 0 (ofSteps ·.bits 1)

def Stages.of (ordered : g.Ordered) (step : Rat) : Stages g :=
  { ordered, grid := none
    cells := table g.size fun v => .mk fun _ =>
      ⟨v, if inside : g.Inner v then (ordered.laws inside).region step else .missing v⟩
    follows := table g.size fun v => (g.kind v).follows
    places := table g.size fun v => (g.kind v).places false }
def Stages.get (stages : Stages g) (v : Nat) : RegionRule g v :=
  match stages.cells[v]? with
  | some cell => if same : cell.get.1 = v then same ▸ cell.get.2 else .missing v
  | none => .missing v
def Stages.onGrid (ordered : g.Ordered) (bits : Nat) : Stages g :=
  let stages := Stages.of ordered (ofSteps bits 1); let layouts := g.layouts.get
  { stages with grid := some ⟨bits, layouts, table g.size fun v => .mk fun _ =>
      ⟨v, layouts v, Graph.gridRule ordered layouts bits v (stages.get v)⟩⟩ }

end Hullproof
