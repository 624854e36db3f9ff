// `scripts/browser/check_three.py` calls these in turn.

import "./spies.js";

import * as drawing from "./drawing.js";
import { framesOf } from "./frames.js";
import * as lifetime from "./lifetime.js";
import * as refusals from "./refusals.js";
import * as world from "./world.js";

Object.assign(window, { checks: { ...world, ...refusals, ...drawing, ...lifetime }, framesOf });
