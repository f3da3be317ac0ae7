import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect } from '@playwright/test'
import { test } from '../support/spinney.ts'
import { get, proveProposal, serverTables, sqliteTables } from './support/proof.ts'
import { replaceIn, scaffold, sh, usePythonTools, useServer } from './support/tools.ts'

const FROM_MAIN = 'CREATE TABLE from_main (id integer)'
const IGNORED = '.venv\n.env\n__pycache__\n*.sqlite3\n*.db\n*.egg-info\n.pytest_cache\nstaticfiles\n'
const HATCH = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"'
const visit = async ({ web, example = web }) => [await get(example, '/'), await get(example, '/api')]

const djangoMigration = (table: string) => `from django.db import migrations

class Migration(migrations.Migration):
    operations = [migrations.RunSQL("CREATE TABLE ${table} (id integer)")]
`
const djangoUrls = (word: string) => `from django.contrib.auth.models import User
from django.http import HttpResponse
from django.urls import path
${word}

def api(request):
    User.objects.count()
    return HttpResponse(WORD)

urlpatterns = [path("", lambda request: HttpResponse(WORD)), path("api", api)]
`
const alembicMigration = (table: string) => `from alembic import op

revision = "1"
down_revision = None

def upgrade():
    op.execute("CREATE TABLE ${table} (id integer)")
`

test('django-admin: requirements.txt, one allowed host, on PostgreSQL', async ({ spinney }) => {
  await usePythonTools(spinney)
  const server = await useServer(spinney, 'postgres')
  const main = await scaffold(
    spinney,
    'django-admin startproject shop; cd shop; django-admin startapp catalog',
  )
  replaceIn(main, 'shop/settings.py', 'ALLOWED_HOSTS = []', "ALLOWED_HOSTS = ['127.0.0.1']")
  main.write({
    '.gitignore': IGNORED,
    '.env': `export DATABASE_URL='${server.url('shop')}'\n`,
    'requirements.txt': 'Django\ndj-database-url\npsycopg2\npython-dotenv\nwhitenoise\n',
    'shop/urls.py': djangoUrls('WORD = "original"'),
    'shop/settings.py': `${main.read('shop/settings.py')}
import dj_database_url, dotenv
dotenv.load_dotenv(BASE_DIR / ".env")
DATABASES["default"] = dj_database_url.config(conn_max_age=500)
INSTALLED_APPS += ["catalog"]
STATIC_ROOT = BASE_DIR / "staticfiles"
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}
`,
    'catalog/tests.py': `from django.templatetags.static import static
from django.test import TestCase

class Pages(TestCase):
    def test_api(self):
        self.assertEqual(self.client.get("/api").status_code, 200)
        self.assertIn("base", static("admin/css/base.css"))
`,
  })
  await sh(
    spinney,
    main.path,
    'python3 -m venv .venv; . .venv/bin/activate; pip install -r requirements.txt; python manage.py migrate',
  )
  main.commit()
  server.run('shop', FROM_MAIN)

  await proveProposal(spinney, {
    main,
    ignored: ['.env'],
    edit(checkout, name) {
      replaceIn(checkout, 'shop/urls.py', 'original', name)
      checkout.write({ 'catalog/migrations/0001_own.py': djangoMigration(`made_by_${name}`) })
    },
    visit,
    tables: (checkout) => serverTables(server, checkout, '.env'),
  })
})

test(
  'a library on uv with an editable install and a Django example, from a shell with its venv active',
  { tag: '@long' },
  async ({ spinney }) => {
    await usePythonTools(spinney)
    const main = await scaffold(
      spinney,
      'mkdir -p shop/example; cd shop/example; django-admin startproject example .',
    )
    main.write({
      '.gitignore': IGNORED,
      'pyproject.toml': `${HATCH}
[project]\nname = "shop"\nversion = "1"\nrequires-python = "==3.12.*"\ndependencies = ["django"]
[dependency-groups]\ntest = ["pytest"]\nexample = ["whitenoise"]\n`,
      'src/shop/__init__.py': 'WORD = "original"\n',
      'src/shop/migrations/__init__.py': '',
      'tests/test_word.py': 'import shop\n\ndef test_word():\n    assert shop.WORD\n',
      'example/example/urls.py': djangoUrls('import whitenoise\nfrom shop import WORD'),
      'example/example/settings.py': `${main.read('example/example/settings.py')}\nINSTALLED_APPS += ["shop"]\n`,
    })
    await sh(spinney, main.path, 'uv sync --all-groups; uv run --no-sync example/manage.py migrate')
    main.commit()
    new DatabaseSync(join(main.path, 'example/db.sqlite3')).exec(FROM_MAIN)
    const editableLink = () => sh(spinney, main.path, 'cat .venv/lib/*/site-packages/*shop.pth')
    Object.assign(spinney.env, {
      VIRTUAL_ENV: join(main.path, '.venv'),
      PATH: `${main.path}/.venv/bin:${spinney.env.PATH}`,
    })

    await proveProposal(spinney, {
      main,
      ignored: [],
      edit: (checkout, name) =>
        checkout.write({
          'src/shop/__init__.py': `WORD = "${name}"\n`,
          'src/shop/migrations/0001_own.py': djangoMigration(`made_by_${name}`),
        }),
      visit,
      tables: (checkout) => sqliteTables(checkout, 'example/db.sqlite3'),
    })

    const exec = (...command: string[]) =>
      spinney.product.run(['exec', 'red', '--', ...command], { cwd: main.path })
    expect(await exec('uv', 'pip', 'install', '-e', '.')).toMatchObject({ code: 0 })
    expect(await exec('python', '-c', 'import shop; print(shop.WORD)')).toMatchObject({ stdout: 'red\n' })
    expect(await editableLink()).toBe(join(main.path, 'src'))
    await exec('sh', '-c', 'echo "raise RuntimeError" > src/shop/__init__.py; git commit -qam Break')
    const landing = await spinney.product.run(['land', 'red', '--commit'], { cwd: main.path })
    expect(landing).toMatchObject({ code: 1 })
    expect(landing.stdout + landing.stderr).toContain('RuntimeError')
  },
)

test('FastAPI with a bare pyproject.toml, Alembic and SQLite', { tag: '@long' }, async ({ spinney }) => {
  await usePythonTools(spinney)
  const main = await scaffold(spinney)
  main.write({
    '.gitignore': IGNORED,
    'pyproject.toml': `${HATCH}\n[project]\nname = "shop"\nversion = "1"\ndependencies = ["fastapi", "uvicorn", "alembic"]
[project.optional-dependencies]\ndev = ["pytest"]\n[tool.hatch.build.targets.wheel]\npackages = ["app"]\n`,
    'app/__init__.py': '',
    'app/main.py': `from fastapi import FastAPI
from fastapi.responses import PlainTextResponse

app = FastAPI()

@app.get("/", response_class=PlainTextResponse)
@app.get("/api", response_class=PlainTextResponse)
def word():
    return "original"
`,
    'tests/test_app.py': 'from app.main import word\n\ndef test_word():\n    assert word()\n',
  })
  await sh(
    spinney,
    main.path,
    `python3 -m venv .venv; . .venv/bin/activate; pip install -e '.[dev]'; alembic init migrations; touch migrations/versions/.gitkeep`,
  )
  replaceIn(main, 'alembic.ini', /^sqlalchemy.url = .*/m, 'sqlalchemy.url = sqlite:///shop.db')
  main.commit()
  new DatabaseSync(join(main.path, 'shop.db')).exec(FROM_MAIN)

  await proveProposal(spinney, {
    main,
    ignored: [],
    edit(checkout, name) {
      replaceIn(checkout, 'app/main.py', 'original', name)
      checkout.write({ 'migrations/versions/1_own.py': alembicMigration(`made_by_${name}`) })
    },
    visit,
    tables: (checkout) => sqliteTables(checkout, 'shop.db'),
  })
})

test('Flask on Poetry, with Flask-Migrate and MariaDB', { tag: '@long' }, async ({ spinney }) => {
  const index = await usePythonTools(spinney)
  const server = await useServer(spinney, 'mariadb')
  const main = await scaffold(spinney)
  main.write({
    '.gitignore': IGNORED,
    '.env': `DATABASE_URL=${server.url('shop').replace('mysql', 'mysql+pymysql')}\n`,
    'pyproject.toml': `[project]\nname = "shop"\nrequires-python = "==3.12.*"\ndependencies = ["flask", "flask-migrate", "pymysql", "python-dotenv"]
[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "local"\nurl = "${index}"\n`,
    'shop/__init__.py': `import os
from flask import Flask
from flask_migrate import Migrate
from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()

def create_app():
    app = Flask(__name__)
    app.config["SQLALCHEMY_DATABASE_URI"] = os.environ["DATABASE_URL"]
    db.init_app(app)
    Migrate(app, db)
    app.add_url_rule("/", "page", lambda: "original")
    app.add_url_rule("/api", "api", lambda: db.session.scalar(db.text("SELECT 'original'")))
    return app
`,
  })
  // By default Poetry keeps the main checkout's environment outside it.
  await sh(
    spinney,
    main.path,
    'poetry install; poetry run flask --app shop db init; touch migrations/versions/.gitkeep',
  )
  main.commit()
  server.run('shop', FROM_MAIN)

  await proveProposal(spinney, {
    main,
    ignored: ['.env'],
    edit(checkout, name) {
      replaceIn(checkout, 'shop/__init__.py', /original/g, name)
      checkout.write({ 'migrations/versions/1_own.py': alembicMigration(`made_by_${name}`) })
    },
    visit,
    tables: (checkout) => serverTables(server, checkout, '.env'),
  })
})
