// Migration tools, when they empty a database or roll all of it back.
import { type Call, texts } from "../../../shell/model.ts";
import type { Rule } from "../rule.ts";
import { tableRule } from "../table_rule.ts";
import { readOptions } from "../../../shell/options.ts";
import { aimsAtTests, isThrowawayName } from "./throwaway.ts";

/** A whole model, with no filter before the call: Rails, Django and Laravel. */
const MODEL_WIPE =
  /\b[A-Z]\w*(?:(?:\.all|\.unscoped)?\.(?:delete|destroy)_all\b|\.objects\.all\(\)\.delete\(|::(?:truncate|query\(\)->delete|table\([^)]*\)->(?:truncate|delete))\()/;

/** The resets of the table below, as code calls them. */
const RESET_IN_CODE =
  /(?:Artisan::call|call_command|Rake::Task)[([]\s*\\?['"](?:migrate:(?:fresh|refresh|reset)|db:(?:wipe|drop|reset|purge|schema:load)|flush|reset_db)\b|\bdropAllTables\(|\.drop_all\(|\.sync\(\{\s*force:\s*true|DatabaseTasks\.(?:drop|purge|truncate)/;

export const migrationRules: readonly Rule[] = [
  tableRule({
    id: "database.reset",
    launchers: "python* php node ts-node tsx bun ruby sail spring symfony",
    stops: {
      prisma: "migrate reset, db push --force-reset|--accept-data-loss",
      "rails rake":
        "** db:drop*|db:reset*|db:purge*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all|db:seed:replant, db:migrate version=0",
      artisan: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe",
      console: "doctrine:database:drop|d:d:d|doctrine:schema:drop --force|-f, doctrine:fixtures:load !--append",
      "manage.py django-admin django": "flush|reset_db|reset_schema, migrate * zero",
      alembic: "downgrade base !--sql",
      flask: "db downgrade base !--sql",
      "sequelize sequelize-cli": "db:drop|db:migrate:undo:all|db:seed:undo:all",
      "typeorm*": "schema:drop",
      "mikro-orm": "schema:drop|schema:fresh -r|--run, migration:fresh",
      ace: "migration:fresh|migration:refresh|migration:reset|db:wipe|db:truncate",
      knex: "migrate:rollback --all",
      "drizzle-kit": "push* --force",
      flyway: "** clean",
      "mvn mvnw": "** flyway:clean|liquibase:dropall",
      "gradle gradlew": "** flywayclean|*:flywayclean|dropall",
      liquibase: "dropall|drop-all",
      mix: "** ecto.drop|ecto.reset, ecto.rollback --all",
      dotnet: "ef database drop, ef database update 0",
      "dotnet-ef": "database drop, database update 0",
      "drop-database": "",
      diesel: "database reset|drop, migration revert|redo -a|--all",
      sqlx: "database|db reset|drop",
      cargo: "sqlx database|db reset|drop",
      "sea-orm-cli": "migrate fresh|refresh|reset",
      goose: "** reset, ** down-to 0",
      migrate: "drop, down -all|--all",
      dbmate: "drop",
      atlas: "schema clean",
      supabase: "db reset, stop --no-backup",
      wp: "db reset|drop|clean, site empty",
      drush: "sql-drop|sql:drop|site:install|site-install|si",
    },
    when: (call, { guardEnv }) => !aimsAtTests(call, guardEnv),
    loss: "all the data in the database that this project is set to use",
    instead: "add a migration that goes forward, or run it in the test environment",
    examples: {
      stop: ["npx prisma migrate reset", "python manage.py flush", "bin/rails db:drop db:create"],
      pass: [
        "RAILS_ENV=test bin/rails db:reset",
        "php artisan migrate:fresh --env=testing",
        "python manage.py migrate",
      ],
    },
  }),
  tableRule({
    id: "database.model",
    launchers: "python* php ruby sail spring",
    stops: { rails: "runner|r|console|c", "manage.py django-admin": "shell*", artisan: "tinker" },
    when: (call, { guardEnv }) => hasCode(call, MODEL_WIPE) && !aimsAtTests(call, guardEnv),
    loss: "every record of that model",
    instead: "filter the records, or run it in the test environment",
    examples: {
      stop: ["rails runner 'User.delete_all'", "python manage.py shell -c 'User.objects.all().delete()'"],
      pass: ["rails runner 'User.where(id: 1).delete_all'", "rails runner -e test 'User.delete_all'"],
    },
  }),
  {
    id: "database.reset-in-code",
    programs: "python* php node bun tsx ruby rails artisan sail flask manage.py django-admin",
    check: (call, { guardEnv }) =>
      // Code that sets up its own database in memory, or that only writes such a call into a file, resets nothing.
      !call.wraps && hasCode(call, RESET_IN_CODE) && !hasCode(call, /:memory:|\.write\w*\(|\.replace\(/) &&
        !aimsAtTests(call, guardEnv)
        ? {
          loss: "all the data in the database that this project is set to use",
          instead: "add a migration that goes forward",
        }
        : undefined,
    examples: {
      stop: [
        "php artisan tinker --execute=\"Artisan::call('migrate:fresh');\"",
        "python -c 'from app import db; db.drop_all()'",
        "rails runner \"Rake::Task['db:reset'].invoke\"",
      ],
      pass: [
        "php artisan tinker --execute=\"Artisan::call('migrate');\"",
        "python -c 'from app import db; db.create_all()'",
      ],
    },
  },
  tableRule({
    id: "database.shadow",
    stops: { prisma: "migrate --shadow-database-url", atlas: "--dev-url" },
    when({ args, source }) {
      const url = readOptions(args, "--shadow-database-url --dev-url").value("--shadow-database-url", "--dev-url");
      return url !== undefined && !/shadow|^docker:|memory/i.test(url.text) && !/\$\{?\w*SHADOW/.test(source) &&
        !isThrowawayName(url.text);
    },
    loss: "all the data in the database that is given as the shadow one, which is emptied first",
    instead: "give it an empty database with shadow in its name",
    examples: {
      stop: ["npx prisma migrate diff --from-migrations m --shadow-database-url postgres://db/shop"],
      pass: ["npx prisma migrate diff --from-migrations m --shadow-database-url postgres://db/shop_shadow"],
    },
  }),
];

function hasCode({ args, stdin }: Call, pattern: RegExp): boolean {
  return [...texts(args), stdin?.text ?? ""].some((code) => pattern.test(code));
}
