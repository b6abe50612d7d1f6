import Hullproof.Meaning
import Hullproof.Meaning.Property
import Hullproof.Nodes
import Hullproof.Reading.Json
/-! Statements in words, from the values that the theorem is about. Rows, layers and nodes count
from 0. -/
namespace Hullproof

inductive Toward | down | nearest | up
/-- A short fraction as it is, and else six digits of it, rounded in the direction that keeps a
bound true. -/
def shown (q : Rat) (toward := Toward.nearest) : String :=
  if q.num.natAbs < 10 ^ 9 && q.den < 10 ^ 9 then toString q else
  let power : Int := (toString q.num.natAbs).length - (toString q.den).length
  let power := if q.abs < 10 ^ power then power - 1 else power
  let scaled := q / 10 ^ (power - 5)
  let whole := match toward with
    | .down => scaled.floor
    | .up => scaled.ceil
    | .nearest => (scaled + 1 / 2).floor
  let digits := toString whole.natAbs
  s!"about {if q < 0 then "-" else ""}{digits.take 1}.{digits.drop 1}e{power + digits.length - 6}"

def listed {α} (items : List α) (word : α → String) (between := ", ") : String :=
  between.intercalate ((items.take 8).map word) ++
    if items.length > 8 then s!" and {items.length - 8} more" else ""
def counted (n : Nat) (noun : String) : String := s!"{n} {noun}{if n = 1 then "" else "s"}"
def shownAll (values : Array Rat) (toward := Toward.nearest) : String :=
  s!"({listed values.toList (shown · toward)})"
def Precision.name (p : Precision) : String := if p.digits = 24 then "float32" else "float64"

/-- All of them, since a node that is left out could hide a false claim. -/
def Graph.nodesWith (g : Graph) (test : Affine → Bool) : String :=
  match (List.range g.size).filter (fun v => (g.nth v).affine?.any test) with
  | [] => "no node"
  | [v] => s!"node {v}"
  | all => s!"nodes {", ".intercalate (all.map toString)}"
/-- How many values each operation gives, other than sums. -/
def Graph.census (g : Graph) : String :=
  let noun (node : Node) := match node.operation with
    | .curve .. => "curve"
    | .difference .. => "difference"
    | .product .. => "product"
    | .rectifier _ => "rectifier"
    | .staircase .. => "staircase"
    | .largest .. => "window"
    | .input | .affine _ => ""
  let nouns := ["curve", "difference", "product", "rectifier", "staircase", "window"]
  " and ".intercalate <| nouns.filterMap fun word =>
    let n := ((g.filter (noun · = word)).map (·.width)).sum
    if n > 0 || word = "rectifier" then some (counted n word) else none
def Graph.model (g : Graph) : String :=
  let counts := (g.toList.filterMap (·.affine?.bind (·.roundings))).filter (· > 0)
  let (least, most) := (counts.min?.getD 0, counts.max?.getD 0)
  s!" The certificate takes {g.nodesWith (·.roundings == some 0)} to be exact, and a term of any \
    other sum to be rounded at most \
    {if least = most then "" else s!"{least} to "}{counted most "time"} before it is added. \
    {if g.any (·.enclosed) then
      "It takes each curve, staircase, product and difference to be exact too. " else ""}\
    Products in TF32 or bfloat16, and Winograd's method, are no such runs."
def Graph.inEveryRun (g : Graph) : Option Precision → String
  | none => ", in real arithmetic."
  | some p =>
    s!", in real arithmetic and in every {p.name} run whose input, as the run holds it, lies \
      there.{g.model}"
def Graph.inOneRun (g : Graph) : Option Precision → String
  | none => ", in real arithmetic."
  | some p =>
    s!", in the {p.name} run that rounds its input and adds in order. The certificate takes \
      {g.nodesWith (·.roundings == some 0)} to be exact, and {g.nodesWith (·.roundsOnce)} to be \
      rounded once."

/-- Such as "-y0 + 1/2 x3". -/
def sumWords (terms : List (Rat × String)) : String :=
  let term : (Rat × String) × Nat → String := fun ((w, name), k) =>
    (if k = 0 then (if w < 0 then "-" else "") else if w < 0 then " - " else " + ") ++
      if w.abs = 1 then name else s!"{w.abs} {name}"
  if terms.isEmpty then "0" else String.join ((terms.take 8).zipIdx.map term) ++
    if terms.length > 8 then s!" + {counted (terms.length - 8) "more term"}" else ""
/-- The weights are given in full, and a long right side is rounded that way. -/
def Cases.words (q : Cases) (toward : Toward) (k : Nat) : String :=
  let terms (A : Matrix) (letter : String) (i : Nat) : List (Rat × String) :=
    ((A.rows.nth i).filter (·.2 ≠ 0)).map fun (j, w) => (A.scale * w, s!"{letter}{j}")
  let inequality i :=
    s!"{sumWords (terms q.outputs "y" i ++ terms q.inputs "x" i)} \
      {if i ∈ q.strict then "<" else "<="} {shown (-q.bias.nth i) toward}"
  listed (q.members.nth k) inequality " and "

namespace Subject
variable (c : Subject)
def className (k : Nat) : String := s!"class {quoted (c.classes.nth k)}"
def setName : Selection → String
  | .classes list => listed list c.className
  | .rows list => s!"row{if list.length = 1 then "" else "s"} {listed list toString}"
def place (depth : Nat) : String :=
  if depth = 0 then "the input"
  else if c.layers.size = 0 then s!"node {depth}"
  else s!"the output of layer {depth - 1}"
def under (depth : Nat) : String := if depth = 0 then "" else s!", at {c.place depth}"
def around (b : Neighbourhood) (inwards := true) : String :=
  let (low, high) : Toward × Toward := if inwards then (.up, .down) else (.down, .up)
  s!"within {b.radius} of \
    {if b.rows.length = 1 then "" else "the hull of "}{c.setName (.rows b.rows)} in the \
    {if b.euclidean then "Euclidean" else "max"} norm" ++
  (if b.scales.all (· = 1) then "" else s!", in units of {shownAll b.scales high}") ++
  (b.range.map fun (least, most) =>
    if least.all (· = least.nth 0) && most.all (· = most.nth 0)
    then s!" and within [{least.nth 0}, {most.nth 0}]"
    else s!" and from {shownAll least low} to {shownAll most high}").getD ""
def domain (inwards : Bool) : Domain → String
  | .around b => c.around b inwards
  | .box lower upper => s!"from {shownAll lower (if inwards then .up else .down)} to \
      {shownAll upper (if inwards then .down else .up)}"
def doubts : String :=
  if c.graph.all (·.doubt = 0) then "" else
  " Some weights are known only within a doubt. Statements about regions and counterexamples hold \
    for all such weights, and the others for those listed."
def given : List String :=
  let classes := listed (.range c.classes.size) c.className
  let widths := " -> ".intercalate ((List.range (c.deepest + 1)).map (toString ∘ c.width))
  (if c.count = 0 then [] else
    [s!"Given: {counted c.count "point"} in {counted c.inputs "dimension"}, of {classes}."]) ++
  if c.layers.size > 0 then [s!"Given: a network of widths {widths}.{c.doubts}"]
  else if c.nodes.size > 0 then
    [s!"Given: a network from {counted c.inputs "input"} to {counted c.outputs "output"}, as a \
      graph of {counted c.nodes.size "node"} with {c.graph.census}.{c.doubts}"]
  else []
end Subject

def Ratio.pairs (r : Ratio) : String :=
  if let .slope i _ := r.measure then s!" that differ in x{i} alone" else ""
def Ratio.words (r : Ratio) (g : Graph) : String :=
  let relation := if r.isMost then s!"<= {shown r.bound .up}" else s!">= {shown r.bound .down}"
  (match r.measure with
    | .euclidean => s!"|dz|^2/|dx|^2 {relation} in the Euclidean norm"
    | .max => s!"|dz|/|dx| {relation} in the max norm"
    | .slope i k => s!"dz{k}/dx{i} {relation}") ++
  s!", where z is {if r.node + 1 = g.size then "the output" else s!"node {r.node}"}, in real \
    arithmetic."

def Statement.words (c : Subject) : Statement → String
  | separation d A B w b =>
    s!"A hyperplane strictly separates the hull of {c.setName A} from that of \
      {c.setName B}{c.under d}: its weights are {shownAll w}, and its bias is {shown b}."
  | overlap d A B => s!"The hull of {c.setName A} meets that of {c.setName B}{c.under d}."
  | margin d A B lower upper =>
    s!"The hulls of {c.setName A} and of {c.setName B} are disjoint{c.under d}, at a squared \
      distance from {shown lower .down} to {shown upper .up}."
  | inputMargin d A B w gap lower =>
    s!"The hulls of {c.setName A} and of {c.setName B} at {c.place d} are about {shown gap} apart \
      along {shownAll w}. Two inputs whose values there are as far apart along it are at a squared \
      distance of at least {shown lower .down}."
  | decomposition d _ owner =>
    let parts k := s!"{counted (owner.count k) "part"} in {c.className k}"
    s!"The points have a DCHD{c.under d}, with {listed (.range c.classes.size) parts}."
  | lowerBound classes together parts =>
    let kept := if together.isEmpty then "" else
      " that keeps within one part each: " ++ listed together (s!"({c.setName <| .rows ·})")
    s!"Every DCHD{kept} has at least {counted parts "part"} in {c.setName (.classes classes)}."
  | errors d A B _ _ wrong lower =>
    s!"Between {c.setName A} and {c.setName B}{c.under d}, every hyperplane gets at least \
      {counted lower "point"} wrong, and one gets at most {wrong.length} wrong."
  | classDistance k lower upper =>
    s!"The nearest point of another class is at a squared distance from {shown lower .down} to \
      {shown upper .up} of {c.className k}."
  | aliased w => s!"The terms with the weights {shownAll w} add up to 0 at every point."
  | separated m beaten =>
    s!"In the logistic regression with {counted m.size "coefficient"}, \
      {(beaten.map (·.length)).sum} of the {c.count * (c.classes.size - 1)} comparisons of a point \
      with another class can be won without losing any, and no other can."
  | estimate m j e =>
    s!"The coefficient of {c.className (m.nth j).1} on \
      {if (m.nth j).2 = 0 then "the constant" else s!"coordinate {(m.nth j).2 - 1}"} " ++
    match e with
    | .finite => "is finite."
    | .notFinite => "is not finite."
    | .eitherWay => "can diverge in either direction."
    | .rises => "diverges to +infinity."
    | .falls => "diverges to -infinity."
  | classification =>
    "At every point, the linear last layer is positive for the point's class and negative for \
      every other."
  | vanishes k => s!"Layer 0 maps every point of {c.className k} to 0."
  | construction number _ owner =>
    s!"The network is an instance of Theorem {number}, for a DCHD of {counted owner.size "part"}."
  | orthogonal depth =>
    s!"The network is an instance of Theorem 11, with \
      {counted depth "orthogonal bidirectional layer"}."
  | values _ Y => s!"The network gives the listed outputs at {counted Y.rows.size "input"}."
  | valuesWithin X Y error =>
    s!"The network gives the listed outputs to within {shown error .up} at " ++
    if X.rows == c.points.rows && X.scale == c.points.scale
    then s!"all {counted Y.rows.size "point"}." else s!"the {counted Y.rows.size "listed input"}."
  | leastRatio v x y r =>
    s!"The inputs {shownAll x} and {shownAll y} differ, and have |dz|^2/|dx|^2 >= {shown r .down} \
      under {if v = 1 then "node 1" else s!"nodes 1 to {v}"}."
  | ratio s d x y r =>
    s!"From {c.place s} to {c.place d}, the squared distance of {shownAll x} and {shownAll y} is \
      multiplied by {shown r}."
  | distortion d set smallest largest =>
    s!"At {c.place d}, the squared distances within {c.setName set} are multiplied by factors from \
      {shown smallest .down} to {shown largest .up}, and both are reached."
  | ray origin direction w growth =>
    s!"At {shownAll origin} + t * {shownAll direction}, for all t >= 0, output {w} leads every \
      other by more than t * {shown growth .down}."
  | twoSided l units => s!"Layer {l} keeps both signs of {counted units.size "unit"}."
  | gram l units penalty projectorRank rank =>
    let ofRank := (rank.map (s!", and has the rank {·}")).getD ""
    let ofTrace := (projectorRank.map (s!", and is a projector of trace {·}")).getD ""
    s!"The Gram matrix of {counted units.size "unit"} of layer {l} is at a squared Frobenius \
      distance of {shown penalty} from I{ofRank}{ofTrace}."
  | spectrum l units lower upper =>
    s!"The Gram matrix of {counted units.size "unit"} of layer {l} has its eigenvalues from \
      {shown lower .down} to {shown upper .up}."
  | distance s d lower upper =>
    s!"From {c.place s} to {c.place d}, every squared distance is multiplied by a factor from \
      {shown lower .down} to {shown upper .up}."
  | change l earlier bound =>
    s!"The first {counted earlier.rows.size "unit"} of layer {l} differ from the listed weights by \
      at most {shown bound .up} in the Frobenius norm."
  | radius radii =>
    s!"The largest output stays the largest at any distance below each point's radius: \
      {shownAll radii .down}."
  | norm v k bound => s!"Operand {k} of node {v} has a norm of at most {shown bound .up}."
  | stretch v bound =>
    s!"From the input to node {v}, no distance grows by more than the factor {shown bound .up}."
  | drift size bound =>
    s!"At every input with no magnitude above {shown size .down}, each value of the true network \
      is within {shown bound .up} of that which the listed weights give."
  | rounding p i error =>
    s!"In every {p.name} run at row {i}, the outputs are within {shownAll error .up} of the exact \
      ones.{c.graph.model}"
  | outside i given error isOutside =>
    s!"The outputs {shownAll given} for row {i} are {if isOutside then "not " else ""}within \
      {shownAll error (if isOutside then .down else .up)} of the exact ones."
  | floatClassification p except =>
    let but := if except.isEmpty then "" else s!", except perhaps at {c.setName (.rows except)}"
    s!"Every {p.name} run gives each point's class the largest output{but}.{c.graph.model}"
  | region d q p =>
    s!"No input x {c.domain true d} has outputs y with \
      {listed (.range q.members.size) (q.words .down) ", or with "}{c.graph.inEveryRun p}"
  | counterexample d q k x p =>
    s!"The input x = {shownAll x}, which lies {c.domain false d}, \
      has outputs y with {q.words .up k}{c.graph.inOneRun p}"
  | robust b own p =>
    s!"Output {own} is the largest at every input {c.around b}{c.graph.inEveryRun p}"
  | broken b own x p =>
    s!"Output {own} is not above all others at {shownAll x}, which is \
      {c.around b false}{c.graph.inOneRun p}"
  | allPairs d r => s!"Any two inputs {c.domain true d}{r.pairs} have {r.words c.graph}"
  | onePair d e x y r =>
    s!"The input {shownAll x}, which lies {c.domain false d}, and the input {shownAll y}, which \
      lies {c.domain false e}, are two inputs{r.pairs} with {r.words c.graph}"

def Vnnlib.Verdict.words (g : Graph) (P : Property) (verdict : Verdict) : String :=
  let values := match P.ending with
    | none => "the network's outputs"
    | some .softmax => "the exact Softmax of the network's outputs"
    | some .logSoftmax => "the exact LogSoftmax of the network's outputs"
    | some .sigmoid => "the exact Sigmoid of the network's outputs"
  let Y := if P.first = 0 then values else s!"{values} from y{P.first} on"
  match verdict with
  | .holds p => s!"The property holds: no input X satisfies its assertions, where Y is \
      {Y}{g.inEveryRun p}"
  | .violated x p => s!"The property is violated: X = {shownAll x} satisfies its assertions, where \
      Y is {Y}{g.inOneRun p}"

end Hullproof
