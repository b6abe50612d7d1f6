import Hullproof.Checker
import Hullproof.Guards
import Hullproof.Paper.Orthogonal
import Hullproof.Property
import Hullproof.Wording
