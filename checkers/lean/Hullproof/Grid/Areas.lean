import Hullproof.Grid.Rule
import Hullproof.Words.Weights
/-! Which nodes are laid out as images. Any choice is sound, and a good one saves work. -/
namespace Hullproof

/-- For each node, the positions of the convolution that reads it, or else of that which it comes
from. It is 0 if there is none. -/
def Graph.areas (g : Graph) : Array Nat := Id.run do
  let alike (v : Nat) : List Nat := match (g.nth v).operation with
    | .rectifier u | .curve u _ | .staircase u _ => [u]
    | _ => (g.nth v).operands.toList.filterMap fun a =>
      if a.convolution.isNone && g.width a.source = g.width v then a.source else none
  let offer (areas : Array Nat) (v area : Nat) :=
    areas.modify v fun own => if own = 0 then area else own
  let mut areas := .replicate g.size 0
  for v in (List.range g.size).reverse do
    for a in (g.nth v).operands do
      if let some ⟨c, _⟩ := a.convolution then areas := offer areas a.source c.inputArea
    for u in alike v do areas := offer areas u (areas.nth v)
  for v in [:g.size] do
    for a in (g.nth v).operands do
      if let some ⟨c, _⟩ := a.convolution then areas := offer areas v c.outputArea
    for u in alike v do areas := offer areas v (areas.nth u)
  return areas

structure KeptLayouts (g : Graph) where cells : Array (Thunk (Check ((n : Nat) × Layout n)))
def Graph.layouts (g : Graph) : KeptLayouts g :=
  let areas := g.areas
  ⟨table g.size fun v => .mk fun _ => return ⟨_, ← Layout.of (g.width v) (max (areas.nth v) 1)⟩⟩
def KeptLayouts.get {g} (kept : KeptLayouts g) : Layouts g := fun v => do
  let some cell := kept.cells[v]? | throw s!"there is no node {v}"
  let ⟨n, layout⟩ ← cell.get
  let ⟨same⟩ ← need (n = g.width v) s!"there is no node {v}"
  return same ▸ layout

end Hullproof
