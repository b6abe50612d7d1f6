import Hullproof.Algebra.Lists
import Hullproof.Evaluation
/-! A chain of layers and its graph have the same function. -/
namespace Hullproof
variable {K : Type} [OrderedField K]
attribute [local simp] Affine.value

/-- The graph `more` begins with `g`. -/
def Graph.Extends (more g : Graph) : Prop := g.size ≤ more.size ∧ ∀ v < g.size, more.nth v = g.nth v
theorem Graph.extends_addLayer (g : Graph) (l : Layer) : (g.addLayer l).Extends g :=
  ⟨by simp [addLayer]; omega, fun v hv => by
    simp only [addLayer, nth_eq]; rw [Array.getElem?_append_left (by simp; omega)]
    simp [Array.getElem?_push, Nat.ne_of_lt hv]⟩
theorem Graph.Extends.trans {a b c : Graph} (h : a.Extends b) (h' : b.Extends c) : a.Extends c :=
  ⟨Nat.le_trans h'.1 h.1, fun v hv => (h.2 v (Nat.lt_of_lt_of_le hv h'.1)).trans (h'.2 v hv)⟩

theorem apply_single {rows scale n i j} {s : Int} (h : Array.nth rows i = [(j, s)]) (hj : j < n)
    (x : Nat → K) : Matrix.apply ⟨rows, scale⟩ n x i = ⟦scale * s⟧ * x j := by
  simp only [Matrix.apply_terms, h]; simp [hj, Lean.Grind.Semiring.add_zero]

/-- Within a graph `G` that begins with them, a layer's nodes compute the layer. -/
theorem Graph.value_addLayer {G g : Graph} {l : Layer} (ordered : G.Ordered)
    (begins : G.Extends (g.addLayer l)) (pos : 0 < g.size) (x : Nat → K) :
    G.width ((g.addLayer l).size - 1) = l.outputs ∧
    Same l.outputs (G.value x ((g.addLayer l).size - 1))
        (l.apply (G.width (g.size - 1)) (G.value x (g.size - 1))) := by
  have node (k : Nat) (n : Node) (h : (g.addLayer l)[g.size + k]? = some n) :
      G.width (g.size + k) = n.width ∧
        ∀ i < n.width, G.value x (g.size + k) i = G.exact n (G.value x) i := by
    have inside := (Array.getElem?_eq_some_iff.1 h).1
    have same : G.nth (g.size + k) = n := by rw [begins.2 _ inside, nth_eq, h]; rfl
    exact same ▸ ⟨rfl, value_eq ordered x (Nat.lt_of_lt_of_le inside begins.1) (by omega)⟩
  have lookup (first : Node) (rest : Array Node) (k) :
      (g.push first ++ rest)[g.size + k]? = (first :: rest.toList)[k]? := by
    rw [← Array.getElem?_toList]; simp [List.getElem?_append_right]
  simp only [addLayer, lookup] at node
  obtain ⟨width, sums⟩ := node 0 _ rfl
  replace sums (i) (hi : i < l.units) :
      G.value x g.size i = l.sums (G.width (g.size - 1)) (G.value x (g.size - 1)) i := by
    have := sums i hi
    simp [exact, sum_succ, show ∀ a : Operand, Array.nth #[a] 0 = a from fun _ => rfl] at this
    rw [this, Layer.sums, ofRat_nth]; clear node lookup this sums; grind
  simp only [Nat.add_zero] at width
  unfold Same Layer.apply Layer.outputs addLayer
  cases e : l.activation <;> simp only [e] at node
  · exact ⟨by simpa using width, by simpa using sums⟩
  · obtain ⟨wide, value⟩ := node 1 _ rfl
    exact ⟨by simpa using wide, fun i hi => by
      simp at hi; simpa [exact, sums i hi] using value i hi⟩
  · obtain ⟨wide, rectified⟩ := node 1 _ rfl
    obtain ⟨wider, value⟩ := node 2 _ rfl
    refine ⟨by simpa using wider, fun i hi => ?_⟩
    simp at hi
    have value := value i hi
    simp [exact, sum_succ, show ∀ a b : Operand, Array.nth #[a, b] 0 = a ∧
      Array.nth #[a, b] 1 = b from fun _ _ => ⟨rfl, rfl⟩] at value
    rw [apply_single (j := i) (s := 1) (by simp [nth_eq, hi]) (width ▸ hi),
      apply_single (j := i) (s := 1) (by simp [nth_eq, hi]) (wide ▸ hi), rectified i hi] at value
    simp [exact, sums i hi, vector, nth_eq] at value
    simp [value]; clear node lookup value sums rectified; grind
  · obtain ⟨wide, signed⟩ := node 1 _ rfl
    obtain ⟨wider, value⟩ := node 2 _ rfl
    refine ⟨by simpa using wider, fun i hi => ?_⟩
    simp at hi
    have value := value i hi; have signed := signed i hi
    simp [exact, sum_succ, show ∀ a : Operand, Array.nth #[a] 0 = a from fun _ => rfl]
      at value signed
    simp [value]; split <;> rename_i half
    · rw [apply_single (j := i) (s := 1) (by simp [nth_eq, List.getElem?_append, half])
        (width ▸ half), sums i half] at signed
      simp [vector, nth_eq] at signed; congr 1; clear node lookup value sums; grind
    · have rest : i - l.units < l.units := by omega
      rw [apply_single (j := i - l.units) (s := -1)
        (by simp [nth_eq, List.getElem?_append, half, rest]) (width ▸ rest), sums _ rest] at signed
      simp [vector, nth_eq] at signed; congr 1; clear node lookup value sums; grind

theorem Layer.apply_congr (l : Layer) {n} {x y : Nat → K} (h : Same n x y) :
    l.apply n x = l.apply n y := by
  funext i; simp only [apply, sums, l.weights.apply_congr h]

/-- The graph's last node is the network's output. -/
theorem Subject.output_eq {c : Subject} (ordered : c.graph.Ordered)
    (either : c.layers.size = 0 ∨ c.nodes = #[]) (x : Nat → K) :
    c.graph.width 0 = c.width 0 ∧ c.graph.width (c.graph.size - 1) = c.outputs ∧
        Same c.outputs (c.graph.value x (c.graph.size - 1)) (c.output x) := by
  by_cases chain : c.layers.size = 0
  · have : c.graph.size - 1 = c.nodes.size := by simp [graph, Array.size_eq_zero_iff.1 chain]
    simp only [outputs, output, map, width, deepest, if_pos chain, this, Same.rfl, and_self]
  have all := Array.foldl_induction (as := c.layers) (f := Graph.addLayer)
    (init := #[{ width := c.inputs }] ++ c.nodes)
    (fun k g => 0 < g.size ∧ (c.graph.Extends g → c.graph.width 0 = c.width 0 ∧
      c.graph.width (g.size - 1) = c.width k ∧
      Same (c.width k) (c.graph.value x (g.size - 1)) (c.map 0 k x))) (by
      rw [either.resolve_left chain]
      refine ⟨by simp, fun begins => ?_⟩
      have : c.graph.width 0 = c.width 0 := by
        rw [Graph.width, begins.2 0 (by simp), width, if_neg chain]; rfl
      simpa [Same.rfl] using this) fun ⟨k, hk⟩ g ⟨pos, before⟩ =>
          ⟨Nat.lt_of_lt_of_le pos (g.extends_addLayer _).1, fun begins => by
      obtain ⟨input, wide, same⟩ := before (begins.trans (g.extends_addLayer _))
      have layer : c.layers.nth k = c.layers[k] := by simp [nth_eq, hk]
      simp only [c.map_next chain, c.width_succ chain, layer, ← Layer.apply_congr _ same]
      exact ⟨input, wide ▸ Graph.value_addLayer ordered begins pos x⟩⟩
  simpa only [outputs, output, deepest, if_neg chain, graph] using all.2 ⟨Nat.le_refl _,
    fun _ _ => rfl⟩

end Hullproof
