import { answers, openItem } from "../answer/answer.ts";
import { stop } from "../answer/steer.ts";
import { board } from "../board.ts";
import { diff } from "../diff.ts";
import { digest } from "../digest.ts";
import { candidates } from "../find_session.ts";
import { glance } from "../glance.ts";
import { history } from "../history.ts";
import { dismiss, restore, settled } from "../inbox.ts";
import { jump } from "../jump.ts";
import { show } from "../show.ts";
import { previewRedo, previewUndo, redo, undo } from "../undo.ts";
import { evidence } from "../verdict/evidence.ts";
import { wait } from "../verdict/wait.ts";

/** What a paired browser may call, by name. */
export const FOR_THE_PAGE = {
  ...{ history, show, diff, digest, evidence, dismiss, restore, stop, ...answers },
  ...{ previewUndo, undo, previewRedo, redo },
};

/** What `handback remote` answers. */
export const SERVED = { ...FOR_THE_PAGE, candidates, board, glance, settled, jump, wait, openItem };
